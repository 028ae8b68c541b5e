/**
 * @file
 * Work that a thread starts and that goes on beside it: a bulk copy, or a `wgmma`.
 *
 * Such work reaches memory through the *asynchronous proxy* (PTX manual, "Async proxy"), a path of
 * its own that no barrier orders with the threads' loads and stores. Its accesses are announced
 * when it starts, with the work in their `work`. The lanes of such an access are pieces of the
 * work's memory, and no threads.
 */
#ifndef SIM_MACHINE_ASYNC_WORK_H
#define SIM_MACHINE_ASYNC_WORK_H

#include "sim/machine/state.h"

/** Asynchronous work moves shared memory in aligned *chunks* of this size. */
enum { CHUNK_BYTES = 16 };

typedef struct async_work {
    warp *warp; /**< The warp that started the work; for a `wgmma`, the warpgroup's first. */
    const instruction *in;
    unsigned lane;
    uint32_t number; /**< Counts a cluster's works from 1. */
    unsigned group;  /**< How many groups its thread had committed before. */
    /** The bytes of a swizzle's row, for the memory that is being accessed. 0 for no swizzle. */
    unsigned swizzle_bytes;
    /** How many warps, from that of the access on, take part in the access. */
    unsigned warp_count;

    // Of a bulk copy:
    size_t bytes;
    const block *receiver;   /**< The block whose shared memory it fills, or NULL. */
    const uint8_t *mbarrier; /**< The one in `receiver` that counts its bytes. */
    unsigned phase;          /**< How many phases that had ended at the copy's start. */
    bool repeats_multicast;  /**< The same instruction has filled another block before. */
} async_work;

static inline bool is_wgmma_product(const instruction *in)
{
    return in->is_async && in->is_matrix;
}

static inline bool has_wgmma(const program *p)
{
    for (size_t pc = 0; pc < p->code_length; pc++)
        if (is_wgmma_product(&p->code[pc]))
            return true;
    return false;
}

static inline bool has_async_work(const program *p)
{
    for (size_t pc = 0; pc < p->code_length; pc++)
        if (p->code[pc].is_async)
            return true;
    return false;
}

static inline async_work async_work_of(warp *w, const instruction *in, unsigned lane,
                                       unsigned group)
{
    return (async_work){w, in, lane, ++w->block->cluster->work_count, group, .warp_count = 1};
}

#endif
