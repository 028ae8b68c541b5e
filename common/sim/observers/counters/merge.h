/**
 * @file
 * ptxas turns adjacent shared accesses into one wide access where it can prove the alignment.
 * PTX does not show that, and counting them apart would show conflicts that no card has.
 */
#ifndef SIM_OBSERVERS_COUNTERS_MERGE_H
#define SIM_OBSERVERS_COUNTERS_MERGE_H

#include "sim/machine/state.h"

/** How one instruction is counted. It still runs by itself. */
typedef struct {
    unsigned bytes;   /**< If not 0, it counts as an access this wide. */
    bool is_absorbed; /**< It is part of another instruction's wide access, and does not count. */
    /**
     * If not 0, it is merged across loop iterations and reads this much in each. Only the first
     * iteration of each wide access counts.
     */
    uint8_t bytes_per_iteration;
} merging;

/** One for each instruction. It is worked out on the first call, and the device keeps it. */
const merging *merge_shared_accesses(device *d, const program *p);

#endif
