/**
 * @file
 * A warp: 32 lanes, each with its own place in the program.
 *
 * Of the lanes that can run, those at the lowest `pc` run together. A branch that parts lanes
 * leaves a *join* at its post-dominator, where they wait for each other. Hardware groups its lanes
 * in the same way, and either rule alone would give right results with wrong groups.
 */
#ifndef SIM_MACHINE_WARP_H
#define SIM_MACHINE_WARP_H

#include "sim/machine/grid.h"

#include <string.h>

#define ALL_LANES UINT32_MAX

#define FOR_ALL_LANES(lane) for (int lane = 0; lane < WARP_SIZE; lane++)

#define FOR_LANES(lane, set)                                            \
    for (lanes left_##lane = (set), lane = 0;                           \
         left_##lane != 0 && (lane = __builtin_ctz(left_##lane), true); \
         left_##lane &= left_##lane - 1)

typedef uint64_t row[WARP_SIZE];

typedef struct {
    uint32_t pc;
    lanes members;
} join;

enum { MOST_JOINS = 64 };

typedef struct warp {
    row *rows;
    block *block;
    const instruction *code;
    unsigned index; /**< In its block. */

    uint32_t pc[WARP_SIZE]; /**< Of the lanes that are not running right now. */
    lanes existing, live;
    lanes at_join, at_barrier, at_collective, at_cluster_barrier;
    lanes has_arrived; /**< At the cluster's barrier, which is not complete yet. */
    lanes yielded;     /**< In a loop that waits for another thread; they go on in the next turn. */
    join joins[MOST_JOINS];
    int join_count;

    bool has_polled; /**< Since the last backward branch, it has looked for another thread's write.
                      */
    unsigned idle_laps;
    uint64_t writes_seen;

    uint8_t *stacks; /**< The lanes' local memory, one after another. */
    struct call *calls[WARP_SIZE];

    struct pending_copy *copies;
    size_t copy_count;
    unsigned groups_committed[WARP_SIZE];

    warp_checks checks;
} warp;

void warp_create(warp *w, block *b, unsigned index);
void warp_destroy(warp *w);

/** Readies it for the block's current index. */
void warp_start(warp *w);

/** Runs until every lane has ended, waits at a barrier, or has yielded. */
void warp_run(warp *w);

static inline int first_lane(lanes set)
{
    return __builtin_ctz(set);
}

static inline unsigned lane_count(lanes set)
{
    return (unsigned)__builtin_popcount(set);
}

static inline const instruction *instruction_at(const warp *w, unsigned lane)
{
    return &w->code[w->pc[lane]];
}

static inline lanes lanes_at(const warp *w, uint32_t pc)
{
    lanes set = 0;

    FOR_ALL_LANES (lane)
        set |= (lanes)(w->pc[lane] == pc) << lane;
    return set;
}

static inline void write_row(warp *w, uint32_t number, const row values, lanes active)
{
    uint64_t *to = w->rows[number];

    if (active == ALL_LANES)
        memcpy(to, values, sizeof(row));
    else
        FOR_LANES (lane, active)
            to[lane] = values[lane];
}

#endif
