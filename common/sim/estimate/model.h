/**
 * @file
 * The model: from a sample of a launch's blocks to its time on a card.
 *
 * Each part of the card needs some time for its share of the work, and the parts work at once. So
 * the launch takes as long as the busiest part, unless it has too few warps to keep that one busy.
 * Day 19's lesson on limits explains it for students.
 */
#ifndef SIM_ESTIMATE_MODEL_H
#define SIM_ESTIMATE_MODEL_H

#include "sim/machine/state.h"
#include "sim/public/profile.h"

/**
 * For a launch that has ended well, from what its observers of the counters, the traffic and the
 * history have seen. The device's settings say for which cards.
 */
sim_estimate model_estimate(const launch *l);

#endif
