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
    double runs; /**< How often the warps of an average block run the instruction. */
    /**
     * An average block's time on each part: in cycles for an SM's parts and for latency, in
     * nanoseconds for the parts that all SMs share.
     */
    double spends[BOTTLENECK_COUNT];
    /** An average block's time to write to L2, in cycles, at one SM's share of the card's rate. */
    double write_cycles;
    double dram_bytes; /**< Of an average block. */
    /** The shares of its runs that miss L1, and that miss L2 as well. */
    double misses_l1, misses_l2;
} demand;

/** A launch that has been sampled, and the card that it is meant for. */
typedef struct {
    const launch *launch;
    const card_rates *rates;
    double blocks, sampled_blocks;
    double blocks_per_sm; /**< How many are resident at once. */
    demand *by_pc;
} workload;

#endif
