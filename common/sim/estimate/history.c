#include "sim/estimate/history.h"

#include "host/memory.h"

#include <stdlib.h>

enum { MAX_INSTRUCTIONS = 1 << 22, MAX_WARPS = MAX_BLOCK_THREADS / WARP_SIZE };

static history recorded;
static uint64_t instruction_count;

/** One block is followed at a time. */
static const block *followed;
static uint64_t warp_lengths[MAX_WARPS];
static bool is_cut_short;

static uint64_t most_for_a_warp(const block *b)
{
    return MAX_INSTRUCTIONS / b->grid->warps_per_block;
}

static void add(stretch s)
{
    block_history *h = &recorded.blocks[recorded.count - 1];

    *APPEND(h->stretches, h->count) = s;
}

static void start_cluster(const cluster *c)
{
    if (followed != NULL || instruction_count >= MAX_INSTRUCTIONS)
        return;
    followed = c->blocks;
    is_cut_short = false;
    memset(warp_lengths, 0, sizeof warp_lengths);
    APPEND(recorded.blocks, recorded.count)->scale = 1;
}

static void note_run(const warp *w, uint32_t first_pc, uint32_t end_pc, lanes active)
{
    (void)active;
    if (w->block != followed || first_pc == end_pc)
        return;
    if (warp_lengths[w->index] < most_for_a_warp(followed)) {
        add((stretch){w->index, first_pc, end_pc});
        instruction_count += end_pc - first_pc;
    } else {
        is_cut_short = true;
    }
    warp_lengths[w->index] += end_pc - first_pc;
}

static void note_barrier(const warp *leader)
{
    if (leader->block == followed && !is_cut_short)
        add((stretch){0});
}

static void end_cluster(const cluster *c)
{
    uint64_t longest = 0;

    if (c->blocks != followed)
        return;
    for (int i = 0; i < MAX_WARPS; i++)
        longest = warp_lengths[i] > longest ? warp_lengths[i] : longest;
    if (is_cut_short)
        recorded.blocks[recorded.count - 1].scale =
            (double)longest / (double)most_for_a_warp(followed);
    followed = NULL;
}

history history_take(void)
{
    const history taken = recorded;

    recorded = (history){0};
    instruction_count = 0;
    followed = NULL;
    return taken;
}

void history_free(history *h)
{
    for (size_t i = 0; i < h->count; i++)
        free(h->blocks[i].stretches);
    free(h->blocks);
}

const observer history_observer = {
    .cluster_starts = start_cluster,
    .cluster_ends = end_cluster,
    .instructions_ran = note_run,
    .block_meets = note_barrier,
};
