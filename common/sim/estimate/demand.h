/**
 * @file
 * What one instruction asks of a card. The parts of the model each fill in their share.
 */
#ifndef SIM_ESTIMATE_DEMAND_H
#define SIM_ESTIMATE_DEMAND_H

#include "sim/estimate/card_rates.h"
#include "sim/estimate/instruction_cost.h"
#include "sim/machine/state.h"

typedef struct {
    instruction_cost cost;
    double runs; /**< By the warps of an average block. */
    /** For an average block: cycles of its SM's parts, and nanoseconds of those that all share. */
    double spends[BOTTLENECK_COUNT];
    double dram_bytes; /**< Of an average block. */
    /** The shares of its runs that must wait for L2 at least, and for DRAM. */
    double misses_l1, misses_l2;
} demand;

/** A launch that has been sampled, and the card that it is meant for. */
typedef struct {
    const launch *launch;
    const card_rates *rates;
    double blocks, sampled_blocks;
    double blocks_per_sm; /**< That are there at once. */
    demand *by_pc;
} workload;

#endif
