/**
 * @file
 * What one request costs the memory system.
 *
 * In global memory that is the distinct sectors and lines among the lanes' addresses. In shared
 * memory the lanes are cut into groups, and each group takes a wavefront for each distinct word in
 * its busiest bank.
 */
#ifndef SIM_OBSERVERS_COUNTERS_ACCESS_COST_H
#define SIM_OBSERVERS_COUNTERS_ACCESS_COST_H

#include "sim/machine/state.h"
#include "sim/public/profile.h"

enum { SECTOR_BYTES = 32, LINE_BYTES = 128, BANKS = 32, BANK_BYTES = 4 };

sim_cost cost_of(const sim_request *r);

typedef struct {
    unsigned sectors;
    sim_cost shared;
} copy_cost;

/**
 * The cost of a `cp.async`, which fills shared memory from one line at a time. A copy of 16 bytes
 * bypasses L1 and has no conflicts: it takes a wavefront for each piece of a line that lands
 * separately.
 */
copy_cost cost_of_copy(const sim_request *from, const sim_request *to);

#endif
