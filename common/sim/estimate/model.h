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
#include "sim/profile.h"

/** Before the sample is run. `blocks_per_sm` is how many an SM has room for. */
void model_begin(const launch *l, int blocks_per_sm);

/**
 * After it, from what the observers of the counters, the traffic and the history have seen.
 * ::sim_settings says for which cards.
 */
sim_estimate model_conclude(const launch *l, int blocks_per_sm);

#endif
