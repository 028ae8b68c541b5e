#include "sim/estimate/history.h"

#include "host/memory.h"
#include "sim/machine/mbarrier.h"

#include <stdlib.h>

enum { MAX_INSTRUCTIONS = 1 << 22, MAX_WARPS = MAX_BLOCK_THREADS / WARP_SIZE };

typedef struct {
    history recorded;
    uint64_t instruction_count;
    const block *followed; /**< One block is followed at a time. */
    uint64_t warp_lengths[MAX_WARPS];
    bool is_cut_short;
    lanes polling_warps; /**< The warps that last stopped to wait for an `mbarrier`. */
} recorder;

static uint64_t most_for_a_warp(const block *b)
{
    return MAX_INSTRUCTIONS / b->launch->warps_per_block;
}

static void add(recorder *self, stretch s)
{
    block_history *h = &self->recorded.blocks[self->recorded.count - 1];

    *APPEND(h->stretches, h->count) = s;
}

static void start_cluster(void *state, const cluster *c)
{
    recorder *self = state;

    if (self->followed != NULL || self->instruction_count >= MAX_INSTRUCTIONS)
        return;
    self->followed = c->blocks;
    self->is_cut_short = false;
    self->polling_warps = 0;
    memset(self->warp_lengths, 0, sizeof self->warp_lengths);
    APPEND(self->recorded.blocks, self->recorded.count)->scale = 1;
}

/** Whether the run is one more try of a wait. How many there are depends only on the simulator. */
static bool repeats_a_wait(recorder *self, const warp *w)
{
    const block_history *h = &self->recorded.blocks[self->recorded.count - 1];
    const bool was_polling = self->polling_warps >> w->index & 1,
               polls = w->awaited_mbarrier != NULL;

    self->polling_warps ^= (lanes)(polls != was_polling) << w->index;
    return was_polling && polls &&
           (h->signal_count == 0 || h->signals[h->signal_count - 1].stretch < h->count);
}

static void note_run(void *state, const warp *w, uint32_t first_pc, uint32_t end_pc, lanes active)
{
    recorder *self = state;

    (void)active;
    if (w->block != self->followed || first_pc == end_pc || repeats_a_wait(self, w))
        return;
    if (self->warp_lengths[w->index] < most_for_a_warp(self->followed)) {
        add(self, (stretch){w->index, first_pc, end_pc});
        self->instruction_count += end_pc - first_pc;
    } else {
        self->is_cut_short = true;
    }
    self->warp_lengths[w->index] += end_pc - first_pc;
}

static void note_barrier(void *state, const warp *leader)
{
    recorder *self = state;

    if (leader->block == self->followed && !self->is_cut_short)
        add(self, (stretch){(lanes)low_bits(leader->block->launch->warps_per_block)});
}

static void note_group_barrier(void *state, const warp *const *waiters, unsigned count,
                               unsigned number)
{
    recorder *self = state;
    lanes warps = 0;

    (void)number;
    for (unsigned i = 0; i < count; i++)
        warps |= 1U << waiters[i]->index;
    if (waiters[0]->block == self->followed && !self->is_cut_short)
        add(self, (stretch){warps});
}

static void add_signal(recorder *self, const warp *w, const instruction *in, signal_record s)
{
    block_history *h = &self->recorded.blocks[self->recorded.count - 1];

    s.warp = w->index;
    s.pc = (uint32_t)(in - w->code);
    s.stretch = h->count;
    if (self->warp_lengths[w->index] < most_for_a_warp(self->followed))
        *APPEND(h->signals, h->signal_count) = s;
}

/**
 * The slot of the phase that is `phases_back` before the present one. Only one block of a cluster
 * is followed, so what it signals to another block stands for what that block signals to it.
 */
static uint32_t phase_slot_of(const block *owner, const uint8_t *word, unsigned phases_back)
{
    const size_t index = (size_t)(word - owner->shared) / sizeof(mbarrier);

    return (2 * index + (mbarrier_at(word).parity + phases_back) % 2) % PHASE_SLOTS;
}

static void note_access(void *state, const warp_access *a)
{
    recorder *self = state;
    const block *owner = a->parts[0].extent.shared_by;
    const bool passes = a->kind == READS;

    if (a->warp->block == self->followed && a->in->is_uncounted && owner != NULL &&
        a->kind != WRITES)
        add_signal(self, a->warp, a->in,
                   (signal_record){
                       passes ? PASSES_PHASE : ARRIVES,
                       .phase_slot = phase_slot_of(owner, a->data[first_lane(a->active)], passes)});
}

static void note_work(void *state, const async_work *work)
{
    recorder *self = state;
    const block *receiver = work->receiver;

    if (work->warp->block == self->followed && !work->in->is_matrix)
        add_signal(self, work->warp, work->in,
                   (signal_record){receiver != NULL ? STARTS_LOAD : STARTS_STORE,
                                   .phase_slot = receiver != NULL
                                                     ? phase_slot_of(receiver, work->mbarrier, 0)
                                                     : 0,
                                   .bytes = (uint32_t)work->bytes});
}

static void end_cluster(void *state, const cluster *c)
{
    recorder *self = state;
    uint64_t longest = 0;

    if (c->blocks != self->followed)
        return;
    for (int i = 0; i < MAX_WARPS; i++)
        longest = self->warp_lengths[i] > longest ? self->warp_lengths[i] : longest;
    if (self->is_cut_short)
        self->recorded.blocks[self->recorded.count - 1].scale =
            (double)longest / (double)most_for_a_warp(self->followed);
    self->followed = NULL;
}

const history *history_of(const launch *l)
{
    return &((const recorder *)state_in(l, &history_observer))->recorded;
}

static void free_state(void *state)
{
    const history *h = &((recorder *)state)->recorded;

    for (size_t i = 0; i < h->count; i++) {
        free(h->blocks[i].stretches);
        free(h->blocks[i].signals);
    }
    free(h->blocks);
}

const observer history_observer = {
    .state_bytes = sizeof(recorder),
    .free_state = free_state,
    .cluster_starts = start_cluster,
    .cluster_ends = end_cluster,
    .instructions_ran = note_run,
    .block_meets = note_barrier,
    .group_meets = note_group_barrier,
    .memory_accessed = note_access,
    .async_work_starts = note_work,
};
