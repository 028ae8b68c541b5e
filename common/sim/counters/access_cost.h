/**
 * @file
 * What one request costs the memory system.
 */
#ifndef SIM_COUNTERS_ACCESS_COST_H
#define SIM_COUNTERS_ACCESS_COST_H

#include "sim/machine/warp.h"

enum { SECTOR_BYTES = 32, LINE_BYTES = 128, BANKS = 32, BANK_BYTES = 4 };

/** One warp's access. */
typedef struct {
    row addresses;
    lanes active;
    unsigned bytes;
    bool is_load, is_shared;
} request;

typedef struct {
    unsigned spent;  /**< Sectors of global memory, or wavefronts of shared memory. */
    unsigned needed; /**< The same, had the data been laid out ideally. */
    unsigned lines;
} request_cost;

request_cost cost_of(const request *r);

#endif
