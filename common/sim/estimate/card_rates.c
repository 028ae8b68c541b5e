#include "sim/estimate/card_rates.h"

/** The two cards have the same SMs, and differ in their memory. */
#define HOPPER                                                                                     \
    .cycles_per_ns = 1.9, .constant_cycles = 10.2, .constant_turn_cycles = 2,                      \
    .block_start_ns = 0.6, .l2_latency_ns = 150, .dram_latency_ns = 385, .block_turnover_ns = 140, \
    .atomic_ns = 0.75, .wgmma_tflop_per_s = 840

const card_rates *card_rates_of(estimate_card which)
{
    static const card_rates cards[ESTIMATE_CARDS] = {
        [ESTIMATE_FOR_H100] = {HOPPER, .dram_gb_per_s = 3017, .l2_read_gb_per_s = 8245,
                               .l2_write_gb_per_s = 3745, .launch_us = 0.8, .l2_bytes = 50 << 20},
        [ESTIMATE_FOR_H200] = {HOPPER, .dram_gb_per_s = 4284, .l2_read_gb_per_s = 9722,
                               .l2_write_gb_per_s = 4243, .launch_us = 0.65, .l2_bytes = 60 << 20},
    };

    return &cards[which];
}
