#include "sim/machine/grid.h"

#include "host/memory.h"
#include "sim/machine/barrier.h"
#include "sim/machine/deadlock.h"
#include "sim/machine/events.h"
#include "sim/machine/pace.h"
#include "sim/machine/sample.h"
#include "sim/machine/warp.h"
#include "sim/sim.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

/** Beyond the kernel's own frame, for the functions that it calls. */
enum { CALL_STACK_BYTES = 32 * 1024 };

static cluster *new_cluster(grid *g)
{
    cluster *c = allocate(1, sizeof *c);

    c->slot = g->cluster_count;
    c->blocks = allocate(g->blocks_per_cluster, sizeof *c->blocks);
    for (block *b = c->blocks; b < c->blocks + g->blocks_per_cluster; b++) {
        *b = (block){
            .grid = g, .cluster = c, .slot = c->slot * g->blocks_per_cluster + (b - c->blocks)};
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
        free(b->warps);
        free(b->shared);
    }
    free(c->blocks);
    free(c);
}

static void start_cluster(grid *g, uint64_t number)
{
    const unsigned threads = (unsigned)volume(g->launch.block_size);

    if (g->running_count == g->cluster_count) {
        cluster *fresh = new_cluster(g);

        *APPEND(g->clusters, g->cluster_count) = fresh;
    }

    cluster *c = g->clusters[g->running_count++];
    c->live_threads = threads * g->blocks_per_cluster;
    c->threads_arrived = 0;
    for (unsigned rank = 0; rank < g->blocks_per_cluster; rank++) {
        block *b = &c->blocks[rank];

        b->number = number * g->blocks_per_cluster + rank;
        b->index = block_index(&g->launch, b->number);
        b->live_threads = threads;
        b->interval = 0;
        memset(b->threads_gone_on, 0, sizeof b->threads_gone_on);
        memset(b->shared, 0xff, g->shared_bytes); // NaN, so that relying on it shows.
        memset(b->shared, 0, g->launch.program->reserved_shared_bytes);
        for (unsigned i = 0; i < g->warps_per_block; i++)
            warp_start(&b->warps[i]);
    }
    ANNOUNCE(g, cluster_starts, c);
}

/** Runs running cluster number `turn` until it ends, or until its warps only wait for another. */
static void run_cluster(grid *g, size_t turn)
{
    cluster *c = g->clusters[turn];

    for (bool advanced = true;
         advanced && c->live_threads > 0 && !(g->awaits_atomic && g->has_made_atomic);) {
        const uint64_t writes_before = g->writes;

        advanced = false;
        for (block *b = c->blocks; b < c->blocks + g->blocks_per_cluster; b++) {
            for (unsigned i = 0; i < g->warps_per_block; i++)
                warp_run(&b->warps[i]);
            advanced |= barrier_release(b) || (b->has_group_barriers && group_barriers_release(b));
        }
        advanced |= cluster_barrier_release(c) || g->writes != writes_before;
    }
    if (c->live_threads > 0) {
        ANNOUNCE(g, cluster_stalls, c);
        return;
    }
    ANNOUNCE(g, cluster_ends, c);
    g->clusters[turn] = g->clusters[--g->running_count];
    g->clusters[g->running_count] = c;
    g->deadline = g->effort + sim_settings.effort_limit;
}

/** A permutation of the numbers below `total`. Each step is one of those below a power of two. */
static uint64_t shuffled(uint64_t number, uint64_t total, uint64_t seed)
{
    const int bits = 64 - __builtin_clzll(total);

    do {
        for (int round = 0; round < 4; round++) {
            number = (number * 0x9e3779b97f4a7c15 + (seed >> 8 * round)) & low_bits(bits);
            number ^= number >> (bits + 1) / 2;
        }
    } while (number >= total);
    return number;
}

/** Each launch has another random order, and each run the same ones. */
static uint64_t seed;

static uint64_t in_chosen_order(uint64_t turn, uint64_t total)
{
    return sim_settings.order == ORDER_FORWARD   ? turn
           : sim_settings.order == ORDER_REVERSE ? total - 1 - turn
                                                 : shuffled(turn, total, seed);
}

/** False if no more are to run. */
static bool choose_cluster(const grid *g, uint64_t turn, uint64_t total, uint64_t *number)
{
    if (turn >= total)
        return false;
    if (is_sampled(&g->launch))
        return sample_next(g, number);
    if (g->launch.sample != NULL)
        g->launch.sample->started++;
    *number = in_chosen_order(turn, total);
    return true;
}

static size_t room_for_blocks(const grid *g)
{
    const card_model *card = &g->launch.card;

    if (sim_settings.resident_limit > 0 && g->launch.grid_barrier == 0)
        return (size_t)sim_settings.resident_limit * g->blocks_per_cluster;
    return (size_t)card->sm_count *
           blocks_per_sm(card, g->warps_per_block * WARP_SIZE, g->shared_bytes, 0);
}

/**
 * Blocks that take their work from a counter do it in the same order, however they start. So the
 * first is held up after its first atomic, as a card may do. Returns whether it is held up.
 * One that has changed nothing only waits for others, and gets its chances like any waiter.
 */
static bool start_straggler(grid *g, uint64_t number)
{
    start_cluster(g, number);
    g->awaits_atomic = true;
    run_cluster(g, 0);
    g->awaits_atomic = false;
    return g->running_count > 0 && g->has_made_atomic && g->writes > 0;
}

/** `shown` is NULL in all host threads but one. */
static void run_clusters(grid *g, pace *shown)
{
    const uint64_t total = volume(clusters_in(&g->launch));
    const size_t room = room_for_blocks(g);
    deadlock_watch watch = {0};
    size_t stragglers = 0; // 0 or 1. It has the first place among the running clusters.

    for (uint64_t started = 0; (started < total || g->running_count > 0) && !g->team->has_failed;) {
        const size_t waiting = g->running_count;

        if (started < total && (waiting == 0 || waiting * g->blocks_per_cluster < room)) {
            const uint64_t turn = g->team->started++;
            uint64_t number;

            if (!choose_cluster(g, turn, total, &number)) {
                started = total;
                continue;
            }
            started = turn + 1;
            if (turn == 0 && sim_settings.order != ORDER_FORWARD && !is_sampled(&g->launch)) {
                stragglers = start_straggler(g, number);
                continue;
            }
            start_cluster(g, number);
            run_cluster(g, waiting);
            // A waiter must get the chance to go on too soon. To try all would be quadratic.
            if (waiting > stragglers)
                run_cluster(g, stragglers + turn % (waiting - stragglers));
        } else {
            stragglers = 0;
            for (size_t turn = waiting; turn-- > 0;)
                run_cluster(g, turn);
            if (g->running_count == waiting)
                deadlock_check(g, &watch, (total - started) * g->blocks_per_cluster);
        }
        if (shown != NULL)
            pace_show(shown, g, (double)started / (double)total);
    }
    ANNOUNCE(g, launch_stops, g);
}

static void run_share(grid *g, pace *shown)
{
    const launch *l = &g->launch;
    const program *p = l->program;

    g->warps_per_block = (unsigned)(volume(l->block_size) + WARP_SIZE - 1) / WARP_SIZE;
    g->blocks_per_cluster = (unsigned)volume(l->cluster_size);
    g->shared_bytes = p->dynamic_shared_offset + l->dynamic_shared_bytes;
    g->stack_bytes = p->routines[0].frame_bytes + (p->routine_count > 1 ? CALL_STACK_BYTES : 0);
    g->common_storage = storage_allocate(p->place_counts[true]);
    g->deadline = sim_settings.effort_limit;
    g->furthest = allocate(p->code_length, sizeof *g->furthest);
    ANNOUNCE(g, launch_starts, g);
    if (setjmp(g->on_fault) == 0)
        run_clusters(g, shown);
    ANNOUNCE(g, launch_ends, g);
    for (size_t i = 0; i < g->cluster_count; i++)
        free_cluster(g, g->clusters[i]);
    free(g->clusters);
    free(g->common_storage);
    free(g->furthest);
}

static void *help(void *g)
{
    run_share(g, NULL);
    return NULL;
}

/**
 * False if blocks may wait for each other, or call `printf` or `malloc`, whose order would show.
 */
static bool has_independent_blocks(const program *p)
{
    for (const instruction *in = p->code; in < p->code + p->code_length; in++) {
        if ((in->flags & IS_ORDERED) && in->steers &&
            (in->is_plain_access || (in->flags & IS_ATOMIC)) &&
            (in->space == GLOBAL || in->space == GENERIC))
            return false;
        for (size_t i = 0; in->flow == FLOW_CALL && i < in->source->operand_count; i++) {
            const function *callee = in->source->operands[i].function;

            if (callee != NULL && callee->body == NULL && !span_is(callee->name, "__assertfail"))
                return false;
        }
    }
    return true;
}

/** Observers follow one thread at a time, so only a launch without any is shared out. */
static size_t host_threads_for(const launch *l)
{
    const uint64_t clusters = volume(clusters_in(l));
    cpu_set_t cores;

    if (*l->observers != NULL || clusters == 1 || !has_independent_blocks(l->program) ||
        sched_getaffinity(0, sizeof cores, &cores) != 0)
        return 1;
    return (uint64_t)CPU_COUNT(&cores) < clusters ? (size_t)CPU_COUNT(&cores) : clusters;
}

cudaError_t grid_run(const launch *l)
{
    const size_t wanted = host_threads_for(l);
    pthread_t *helpers = allocate(wanted, sizeof *helpers);
    grid *grids = allocate(wanted, sizeof *grids);
    team shared = {.is_parallel = wanted > 1};
    pace shown = pace_start();
    size_t count = 1;

    seed += 0x2545f4914f6cdd1d;
    for (size_t i = 0; i < wanted; i++)
        grids[i] = (grid){&shared, *l};
    while (count < wanted && pthread_create(&helpers[count], NULL, help, &grids[count]) == 0)
        count++;
    if (l->sample != NULL)
        l->sample->is_in_order =
            l->sample->takes_all || l->grid_barrier != 0 || !has_independent_blocks(l->program);
    run_share(grids, is_sampled(l) ? NULL : &shown);
    if (l->sample != NULL)
        l->sample->effort = grids->effort;

    cudaError_t error = grids->error;
    while (--count > 0) {
        pthread_join(helpers[count], NULL);
        error = error != cudaSuccess ? error : grids[count].error;
    }
    pace_end(&shown);
    free(grids);
    free(helpers);
    return error;
}
