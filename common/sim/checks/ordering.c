#include "sim/checks/ordering.h"

#include "host/memory.h"
#include "sim/machine/access.h"
#include "sim/machine/heap.h"

#include <stdlib.h>

/** What a warp had behind it when it wrote a flag. */
typedef struct {
    moment time;
    uint32_t warp; /**< Its lane 0, as a thread. */
    moment block_met, cluster_met, fenced_for_device;
} release;

typedef struct release_list {
    release *items;
    size_t count;
} release_list;

moment now;

static moment later(moment a, moment b)
{
    return a > b ? a : b;
}

static size_t cluster_of(const grid *g, uint32_t thread)
{
    return (thread >> THREAD_BITS) / g->blocks_per_cluster;
}

void ordering_start_grid(grid *g)
{
    if (now > UINT32_MAX / 2) {
        heap_forget_accesses();
        now = 0;
    }
    g->checks.started = ++now;
}

void ordering_end_grid(grid *g)
{
    for (size_t i = 0; i < g->checks.release_list_count; i++)
        free(g->checks.releases[i].items);
    free(g->checks.releases);
}

void ordering_start_cluster(cluster *c)
{
    c->checks = (cluster_checks){.started = ++now};
}

void ordering_lanes_meet(warp *w, lanes group)
{
    moment seen[WARP_SIZE] = {0};

    now++;
    if (group == w->live) {
        w->checks.all_met = now;
        return;
    }
    FOR_LANES (lane, group) {
        FOR_ALL_LANES (other)
            seen[other] = later(seen[other], w->checks.met[lane][other]);
        seen[lane] = now;
    }
    FOR_LANES (lane, group)
        memcpy(w->checks.met[lane], seen, sizeof seen);
}

void ordering_block_meets(block *b)
{
    b->checks.met = ++now;
    for (unsigned i = 0; i < b->grid->warps_per_block; i++)
        b->checks.acquired = later(b->checks.acquired, b->warps[i].checks.acquired);
}

void ordering_cluster_meets(cluster *c)
{
    const grid *g = c->blocks->grid;
    moment acquired = 0;

    c->checks.met = ++now;
    for (const block *b = c->blocks; b < c->blocks + g->blocks_per_cluster; b++)
        for (unsigned i = 0; i < g->warps_per_block; i++)
            acquired = later(acquired, b->warps[i].checks.acquired);
    for (block *b = c->blocks; b < c->blocks + g->blocks_per_cluster; b++)
        b->checks.acquired = acquired;
}

void ordering_leave_cluster_barrier(warp *w)
{
    w->checks.cluster_met = w->block->cluster->checks.met;
}

void ordering_fence(warp *w, bool for_device)
{
    cluster_checks *c = &w->block->cluster->checks;

    c->fenced = ++now;
    if (for_device)
        c->fenced_for_device = now;
}

void ordering_release(warp *w, const instruction *in)
{
    grid *g = w->block->grid;
    const cluster_checks *c = &w->block->cluster->checks;
    const size_t number = cluster_of(g, thread_id(w, 0));

    if (in->flags & RELEASES)
        ordering_fence(w, !(in->flags & WITHIN_BLOCK));
    // A sum that no fence has preceded is only a sum. Most atomics end here.
    if ((in->flags & ACCUMULATES) && c->fenced == 0)
        return;

    while (g->checks.release_list_count <= number)
        (void)APPEND(g->checks.releases, g->checks.release_list_count);

    release_list *list = &g->checks.releases[number];
    *APPEND(list->items, list->count) = (release){++now, thread_id(w, 0), w->block->checks.met,
                                                  w->checks.cluster_met, c->fenced_for_device};
}

static order order_by_flags(const warp *w, const footprint *earlier, bool needs_fence)
{
    const grid *g = w->block->grid;
    const size_t number = cluster_of(g, earlier->thread);
    const moment acquired = later(w->checks.acquired, w->block->checks.acquired);
    bool is_released = false, is_visible = !needs_fence;

    if (number >= g->checks.release_list_count)
        return UNORDERED;

    const release_list *list = &g->checks.releases[number];
    for (size_t i = list->count; i-- > 0 && list->items[i].time > earlier->time;) {
        const release *r = &list->items[i];

        if (r->time > acquired)
            continue;
        is_released |= r->warp / WARP_SIZE == earlier->thread / WARP_SIZE ||
                       earlier->time < r->cluster_met ||
                       (r->warp >> THREAD_BITS == earlier->thread >> THREAD_BITS &&
                        earlier->time < r->block_met);
        is_visible |= earlier->time < r->fenced_for_device;
        if (is_released && is_visible)
            return ORDERED;
    }
    return is_released ? UNFENCED : UNORDERED;
}

order ordering_of(const warp *w, unsigned lane, const footprint *earlier, bool is_write)
{
    const grid *g = w->block->grid;
    const uint32_t self = thread_id(w, lane);
    const bool same_block = self >> THREAD_BITS == earlier->thread >> THREAD_BITS;

    if (same_block && earlier->time < w->block->checks.met)
        return ORDERED;
    if (self / WARP_SIZE == earlier->thread / WARP_SIZE &&
        earlier->time < later(w->checks.all_met, w->checks.met[lane][earlier->thread % WARP_SIZE]))
        return ORDERED;
    if (earlier->time < w->checks.cluster_met &&
        cluster_of(g, self) == cluster_of(g, earlier->thread))
        return ORDERED;
    return order_by_flags(w, earlier, is_write && !same_block);
}
