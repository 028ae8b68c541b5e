#include "sim/machine/grid.h"

#include "host/memory.h"
#include "host/progress.h"
#include "sim/checks/arrivals.h"
#include "sim/checks/ordering.h"
#include "sim/checks/races.h"
#include "sim/counters/tally.h"
#include "sim/machine/barrier.h"
#include "sim/sim.h"

#include <stdlib.h>

/** Beyond the kernel's own frame, for the functions that it calls. */
enum { CALL_STACK_BYTES = 32 * 1024 };

sim_options sim_settings = {.effort_limit = 1 << 27};

uint3 block_index(const launch *l, uint64_t number)
{
    const dim3 size = l->cluster_size;
    const uint3 outer = coordinates(number / volume(size), clusters_in(l));
    const uint3 inner = coordinates(number % volume(size), size);

    return (uint3){outer.x * size.x + inner.x, outer.y * size.y + inner.y,
                   outer.z * size.z + inner.z};
}

static cluster *new_cluster(grid *g)
{
    cluster *c = allocate(1, sizeof *c);

    c->blocks = allocate(g->blocks_per_cluster, sizeof *c->blocks);
    for (block *b = c->blocks; b < c->blocks + g->blocks_per_cluster; b++) {
        *b = (block){.grid = g, .cluster = c, .checks.shadow.bytes = g->shared_bytes};
        b->shared = allocate(g->shared_bytes, 1);
        b->warps = allocate(g->warps_per_block, sizeof *b->warps);
        for (unsigned i = 0; i < g->warps_per_block; i++)
            warp_create(&b->warps[i], b, i);
    }
    return c;
}

static void free_cluster(const grid *g, cluster *c)
{
    for (block *b = c->blocks; b < c->blocks + g->blocks_per_cluster; b++) {
        for (unsigned i = 0; i < g->warps_per_block; i++)
            warp_destroy(&b->warps[i]);
        shadow_free(&b->checks.shadow);
        free(b->warps);
        free(b->shared);
    }
    free(c->blocks);
    free(c);
}

static void start_cluster(grid *g, uint64_t number)
{
    const unsigned threads = (unsigned)volume(g->launch.block_size);

    if (g->running_count == g->cluster_count)
        *APPEND(g->clusters, g->cluster_count) = new_cluster(g);

    cluster *c = g->clusters[g->running_count++];
    c->live_threads = threads * g->blocks_per_cluster;
    c->threads_arrived = 0;
    ordering_start_cluster(c);
    for (unsigned rank = 0; rank < g->blocks_per_cluster; rank++) {
        block *b = &c->blocks[rank];

        b->number = number * g->blocks_per_cluster + rank;
        b->index = block_index(&g->launch, b->number);
        b->live_threads = threads;
        b->interval = 0;
        b->checks.acquired = 0;
        memset(b->shared, 0xff, g->shared_bytes); // NaN, so that relying on it shows.
        memset(b->shared, 0, g->launch.program->reserved_shared_bytes);
        for (unsigned i = 0; i < g->warps_per_block; i++)
            warp_start(&b->warps[i]);
    }
}

/** Runs a cluster until it ends, or until its warps only wait for another one. */
static void run_cluster(grid *g, cluster *c)
{
    for (bool advanced = true; advanced && c->live_threads > 0;) {
        const uint64_t writes_before = g->writes;

        advanced = false;
        for (block *b = c->blocks; b < c->blocks + g->blocks_per_cluster; b++) {
            for (unsigned i = 0; i < g->warps_per_block; i++)
                warp_run(&b->warps[i]);
            advanced |= barrier_release(b);
        }
        advanced |= cluster_barrier_release(c) || g->writes != writes_before;
    }
    if (c->live_threads > 0)
        check_for_deadlock(c);
}

static void show_progress(grid *g, uint64_t started, uint64_t total)
{
    enum { EFFORT_BETWEEN = 1 << 24 }; // About a second's worth.

    if (sim_settings.keeps_reports || g->effort - g->progress_shown < EFFORT_BETWEEN)
        return;
    g->progress_shown = g->effort;
    progress("Simulating %s: %.0f%%", g->launch.name, 100.0 * (double)started / (double)total);
}

static void run_clusters(grid *g)
{
    const card_model *card = &g->launch.card;
    const uint64_t total = volume(clusters_in(&g->launch));
    const size_t room = (size_t)card->sm_count *
                        blocks_per_sm(card, g->warps_per_block * WARP_SIZE, g->shared_bytes, 0);

    for (uint64_t started = 0; started < total || g->running_count > 0;) {
        if (started < total &&
            (g->running_count == 0 || g->running_count * g->blocks_per_cluster < room))
            start_cluster(g, started++);
        show_progress(g, started, total);
        for (size_t i = g->running_count; i-- > 0;) {
            cluster *c = g->clusters[i];

            run_cluster(g, c);
            if (c->live_threads > 0)
                continue;
            for (unsigned rank = 0; rank < g->blocks_per_cluster; rank++)
                report_unwritten_read(&c->blocks[rank]);
            g->clusters[i] = g->clusters[--g->running_count];
            g->clusters[g->running_count] = c;
            g->deadline = g->effort + sim_settings.effort_limit;
        }
    }
}

cudaError_t grid_run(const launch *l)
{
    const program *p = l->program;
    grid *g = allocate(1, sizeof *g); // Not a local, which the jump from a fault could reset.

    g->launch = *l;
    g->warps_per_block = (unsigned)(volume(l->block_size) + WARP_SIZE - 1) / WARP_SIZE;
    g->blocks_per_cluster = (unsigned)volume(l->cluster_size);
    g->shared_bytes = p->dynamic_shared_offset + l->dynamic_shared_bytes;
    g->stack_bytes = p->routines[0].frame_bytes + (p->routine_count > 1 ? CALL_STACK_BYTES : 0);
    g->deadline = sim_settings.effort_limit;
    g->tally = sim_settings.profile != NULL ? tally_start(p) : NULL;
    ordering_start_grid(g);
    if (setjmp(g->on_fault) == 0)
        run_clusters(g);

    if (g->progress_shown > 0)
        progress_clear();

    const cudaError_t error = g->error;
    if (g->tally != NULL)
        tally_finish(g->tally, &g->launch, error == cudaSuccess ? sim_settings.profile : NULL);
    ordering_end_grid(g);
    for (size_t i = 0; i < g->cluster_count; i++)
        free_cluster(g, g->clusters[i]);
    free(g->clusters);
    free(g);
    return error;
}
