/**
 * @file
 * The path that each warp of some sampled blocks has taken, kept so that latency.h can time it.
 *
 * How long a load takes is known only once the whole sample has shown what the caches hold. So the
 * blocks are timed afterwards, from this record.
 */
#ifndef SIM_ESTIMATE_HISTORY_H
#define SIM_ESTIMATE_HISTORY_H

#include "sim/machine/events.h"

/** A warp has gone through these instructions. If there are none, the block has met at a barrier.
 */
typedef struct {
    uint32_t warp, first_pc, end_pc;
} stretch;

typedef struct {
    stretch *stretches;
    size_t count;
    /** The longest warp's instructions, over those of them that were recorded. */
    double scale;
} block_history;

typedef struct {
    block_history *blocks;
    size_t count;
} history;

extern const observer history_observer;

const history *history_of(const launch *l);

#endif
