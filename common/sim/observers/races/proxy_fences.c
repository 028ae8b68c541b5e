#include "sim/observers/races/proxy_fences.h"

#include "host/memory.h"

#include <stdlib.h>

typedef struct {
    vector_clock *past;
    epoch time;
    uint32_t first_thread;
    lanes active;
    unsigned spaces;
} fence;

typedef struct block_fences {
    fence *in_order;
    size_t count;
} block_fences;

void proxy_fences_add(proxy_fences *self, ordering *o, const warp *w, const instruction *in,
                      lanes active)
{
    if (self->by_block == NULL) {
        self->block_count = volume(w->block->launch->config.grid_size);
        self->by_block = allocate(self->block_count, sizeof *self->by_block);
    }

    block_fences *own = &self->by_block[w->block->number];
    vector_clock *past = ordering_past(o, w, active);
    *APPEND(own->in_order, own->count) =
        (fence){past, ordering_horizon(o, w).now, thread_id(w, 0), active, in->allowed_spaces};
}

static const fence *first_after(const block_fences *fences, epoch time)
{
    size_t low = 0, high = fences->count;

    while (low < high) {
        const size_t middle = (low + high) / 2;

        if (fences->in_order[middle].time > time)
            high = middle;
        else
            low = middle + 1;
    }
    return fences->in_order + low;
}

static bool precedes(ordering *o, const fence *f, const warp *w, unsigned lane)
{
    FOR_LANES (fenced, f->active)
        if (ordering_follows(o, w, lane, &(access_record){f->time, f->first_thread + fenced}))
            return true;
    return false;
}

fence_finding proxy_fences_find(const proxy_fences *self, ordering *o, const access_record *write,
                                state_space space, const warp *w, unsigned lane)
{
    const uint64_t blocks[] = {write->thread >> THREAD_BITS, w->block->number};
    fence_finding found = FENCE_IS_MISSING;

    for (int i = 0; i < 1 + (blocks[0] != blocks[1]) && self->by_block != NULL; i++) {
        const block_fences *fences = &self->by_block[blocks[i]];

        if (fences->count == 0)
            continue;
        for (const fence *f = first_after(fences, write->time);
             f < fences->in_order + fences->count; f++) {
            if (!ordering_covers(f->past, write))
                continue;
            if (!(f->spaces >> space & 1))
                found = FENCE_IS_FOR_OTHER_SPACE;
            else if (precedes(o, f, w, lane))
                return FENCE_IS_BETWEEN;
            else
                found = FENCE_IS_TOO_LATE;
        }
    }
    return found;
}

void proxy_fences_free(proxy_fences *self)
{
    for (block_fences *b = self->by_block; self->block_count > 0; b++, self->block_count--) {
        for (size_t i = 0; i < b->count; i++)
            clock_assign(&b->in_order[i].past, NULL);
        free(b->in_order);
    }
    free(self->by_block);
}
