/**
 * @file
 * The measured rates that describe a card. No number in the model belongs to one kernel.
 */
#ifndef SIM_ESTIMATE_CARD_RATES_H
#define SIM_ESTIMATE_CARD_RATES_H

#include "sim/public/estimate.h"

/** Each of an SM's schedulers issues one instruction in a cycle. */
enum { SCHEDULERS = 4 };

/** The bandwidth between one SM and L2, and that of its shared memory. */
enum { LINK_BYTES_PER_CYCLE = 64, SHARED_BYTES_PER_CYCLE = 128 };

/** The numbers in brackets are the steps of `day19/limits` that measure each. */
typedef struct {
    double dram_gb_per_s;     /**< (01) */
    double l2_read_gb_per_s;  /**< (02) */
    double l2_write_gb_per_s; /**< (09) */
    double cycles_per_ns;     /**< (05) An SM does 128 multiply-adds in a cycle. */
    /** (07) For 8 bytes of constant memory that a whole warp reads from one address. */
    double constant_cycles;
    /** (08) For 8 bytes at each distinct address among a warp's lanes. */
    double constant_turn_cycles;
    double l2_latency_ns;   /**< (10, in L2) Less the loop's own 35 ns. */
    double dram_latency_ns; /**< (10) Less the same 35 ns. */
    double block_start_ns;  /**< (11) From one block's start to the next one's, on any SM. */
    /** (11, with few blocks on an SM) From a block's end to its successor's start. */
    double block_turnover_ns;
    double atomic_ns; /**< (12) From one atomic to the next on the same address. */
    double launch_us; /**< (01, with one block) Less the latency of L2. */
    /** (day18/hopper/08) What `wgmma` reaches in 16 bits on all SMs, where the card's power is the
     * limit. */
    double wgmma_tflop_per_s;
    double l2_bytes; /**< As the card reports it. */
} card_rates;

const card_rates *card_rates_of(estimate_card which);

#endif
