/**
 * @file
 * Whether a `fence.proxy.async` lies between a thread's write and asynchronous work.
 *
 * Any thread may have made the fence, as long as the write is ordered before it, and it before the
 * work. So the writer may fence before a barrier, or the thread that starts the work after it.
 */
#ifndef SIM_OBSERVERS_RACES_PROXY_FENCES_H
#define SIM_OBSERVERS_RACES_PROXY_FENCES_H

#include "sim/observers/races/ordering.h"

/** A launch's proxy fences. It starts as zeros. */
typedef struct {
    struct block_fences *by_block; /**< By the block's number. */
    uint64_t block_count;
} proxy_fences;

void proxy_fences_add(proxy_fences *self, ordering *o, const warp *w, const instruction *in,
                      lanes active);

typedef enum {
    FENCE_IS_BETWEEN,
    FENCE_IS_MISSING,
    FENCE_IS_TOO_LATE, /**< A fence follows the write, but nothing orders it before the work. */
    FENCE_IS_FOR_OTHER_SPACE,
} fence_finding;

/** Looks between a `write` to `space` and the work that this thread is starting or joining. */
fence_finding proxy_fences_find(const proxy_fences *self, ordering *o, const access_record *write,
                                state_space space, const warp *w, unsigned lane);

void proxy_fences_free(proxy_fences *self);

#endif
