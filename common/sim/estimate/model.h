/**
 * @file
 * The model: from a sample of a launch's blocks to its time on a card.
 *
 * Each part of the card needs some time for its share of the work, and the parts work at once. So
 * the launch takes as long as the busiest part, unless it has too few warps to keep that part busy.
 * Day 19's lesson on limits explains it for students.
 */
#ifndef SIM_ESTIMATE_MODEL_H
#define SIM_ESTIMATE_MODEL_H

#include "sim/machine/state.h"
#include "sim/public/profile.h"

/**
 * Estimates a launch that has ended without a fault, for the cards that the device's settings name.
 * The launch must have had the observers of counters, traffic and history.
 */
sim_estimate model_estimate(const launch *l);

#endif
