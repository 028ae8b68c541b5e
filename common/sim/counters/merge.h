/**
 * @file
 * ptxas turns adjacent shared accesses into one wide access where it can prove the alignment.
 * PTX does not show that, and counting them apart would show conflicts that no card has.
 */
#ifndef SIM_COUNTERS_MERGE_H
#define SIM_COUNTERS_MERGE_H

#include "sim/ptx/program.h"

/** Sets every instruction's `merged`. They still run one by one; only the counting changes. */
void merge_shared_accesses(program *p);

#endif
