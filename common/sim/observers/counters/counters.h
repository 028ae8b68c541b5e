/**
 * @file
 * What the counters' observer can tell other parts of the simulator.
 */
#ifndef SIM_OBSERVERS_COUNTERS_COUNTERS_H
#define SIM_OBSERVERS_COUNTERS_COUNTERS_H

#include "host/counts.h"

/** By `pc`, for the blocks that the last launch has run. Valid until the next one ends. */
const counts *counters_by_instruction(void);

#endif
