/**
 * @file
 * What the counters' observer can tell other parts of the simulator.
 */
#ifndef SIM_OBSERVERS_COUNTERS_COUNTERS_H
#define SIM_OBSERVERS_COUNTERS_COUNTERS_H

#include "sim/machine/state.h"

/** The counts of the blocks that have run, by `pc`. The launch must have ended without a fault. */
const counts *counters_by_instruction(const launch *l);

#endif
