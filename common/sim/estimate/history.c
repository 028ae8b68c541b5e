#include "sim/estimate/history.h"

#include "host/memory.h"

#include <stdlib.h>

enum { MAX_INSTRUCTIONS = 1 << 22, MAX_WARPS = MAX_BLOCK_THREADS / WARP_SIZE };

typedef struct {
    history recorded;
    uint64_t instruction_count;
    const block *followed; /**< One block is followed at a time. */
    uint64_t warp_lengths[MAX_WARPS];
    bool is_cut_short;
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
    memset(self->warp_lengths, 0, sizeof self->warp_lengths);
    APPEND(self->recorded.blocks, self->recorded.count)->scale = 1;
}

static void note_run(void *state, const warp *w, uint32_t first_pc, uint32_t end_pc, lanes active)
{
    recorder *self = state;

    (void)active;
    if (w->block != self->followed || first_pc == end_pc)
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
        add(self, (stretch){0});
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

    for (size_t i = 0; i < h->count; i++)
        free(h->blocks[i].stretches);
    free(h->blocks);
}

const observer history_observer = {
    .state_bytes = sizeof(recorder),
    .free_state = free_state,
    .cluster_starts = start_cluster,
    .cluster_ends = end_cluster,
    .instructions_ran = note_run,
    .block_meets = note_barrier,
};
