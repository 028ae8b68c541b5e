/**
 * @file
 * Whether one thread's access is certain to come before another's.
 *
 * One clock ticks at every act of synchronisation. An earlier access is ordered if, since then,
 * the two threads have *met*: at a collective of their warp, or a barrier of their block or
 * cluster. Or else a flag has carried it: the earlier thread *released* it by writing a flag, and
 * the later one *acquired* a flag that was written no sooner. It does not matter that it is the
 * same flag, which keeps this cheap and can only hide a race, never invent one.
 */
#ifndef SIM_CHECKS_ORDERING_H
#define SIM_CHECKS_ORDERING_H

#include "sim/machine/warp.h"

enum { THREAD_BITS = 10 };

extern moment now;

void ordering_start_grid(grid *g);
void ordering_end_grid(grid *g);
void ordering_start_cluster(cluster *c);

void ordering_lanes_meet(warp *w, lanes group);
void ordering_block_meets(block *b);
void ordering_cluster_meets(cluster *c);

/** The warp has waited for its cluster's last meeting. */
void ordering_leave_cluster_barrier(warp *w);

void ordering_fence(warp *w, bool for_device);

/** The warp is about to write a flag: a volatile store, or an atomic. */
void ordering_release(warp *w, const instruction *in);

typedef enum { UNORDERED, UNFENCED, ORDERED } order;

/** `UNFENCED`: a flag orders them, but no fence makes the write visible to another block. */
order ordering_of(const warp *w, unsigned lane, const footprint *earlier, bool is_write);

static inline uint32_t thread_id(const warp *w, unsigned lane)
{
    return (uint32_t)(w->block->number << THREAD_BITS) + w->index * WARP_SIZE + lane;
}

#endif
