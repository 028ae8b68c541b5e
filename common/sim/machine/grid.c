#include "sim/machine/grid.h"

#include "host/memory.h"
#include "sim/machine/barrier.h"
#include "sim/machine/warp.h"

#include <stdlib.h>
#include <string.h>

/** Beyond the kernel's own frame, for the functions that it calls. */
enum { CALL_STACK_BYTES = 32 * 1024 };

static block *new_block(grid *g)
{
    block *b = allocate(1, sizeof *b);

    b->grid = g;
    b->shared = allocate(g->shared_bytes, 1);
    b->warps = allocate(g->warps_per_block, sizeof *b->warps);
    for (unsigned i = 0; i < g->warps_per_block; i++)
        warp_create(&b->warps[i], b, i);
    return b;
}

static void free_block(block *b)
{
    for (unsigned i = 0; i < b->grid->warps_per_block; i++)
        warp_destroy(&b->warps[i]);
    free(b->warps);
    free(b->shared);
    free(b);
}

static void start_block(grid *g, uint64_t number)
{
    if (g->running_count == g->block_count)
        *APPEND(g->blocks, g->block_count) = new_block(g);

    block *b = g->blocks[g->running_count++];
    b->index = coordinates(number, g->launch.grid_size);
    b->live_threads = (unsigned)volume(g->launch.block_size);
    memset(b->shared, 0xff, g->shared_bytes); // NaN, so that relying on it shows.
    for (unsigned i = 0; i < g->warps_per_block; i++)
        warp_start(&b->warps[i]);
}

/** Runs a block until it ends, or until its warps only wait for another block. */
static void run_block(block *b)
{
    for (bool advanced = true; advanced && b->live_threads > 0;) {
        const uint64_t writes_before = b->grid->writes;

        for (unsigned i = 0; i < b->grid->warps_per_block; i++)
            warp_run(&b->warps[i]);
        advanced = barrier_release(b) || b->grid->writes != writes_before;
    }
}

static size_t most_running_blocks(const grid *g)
{
    const card_model *card = &g->launch.card;
    size_t per_sm = card->blocks_per_sm;

    while (per_sm > 1 && (per_sm * g->warps_per_block * WARP_SIZE > (size_t)card->threads_per_sm ||
                          per_sm * g->shared_bytes > (size_t)card->shared_per_sm))
        per_sm--;
    return per_sm * card->sm_count;
}

static void run_blocks(grid *g)
{
    const uint64_t total = volume(g->launch.grid_size);
    const size_t room = most_running_blocks(g);

    for (uint64_t started = 0; started < total || g->running_count > 0;) {
        if (started < total && g->running_count < room)
            start_block(g, started++);
        for (size_t i = g->running_count; i-- > 0;) {
            block *b = g->blocks[i];

            run_block(b);
            if (b->live_threads == 0) {
                g->blocks[i] = g->blocks[--g->running_count];
                g->blocks[g->running_count] = b;
            }
        }
    }
}

cudaError_t grid_run(const launch *l)
{
    const program *p = l->program;
    grid *g = allocate(1, sizeof *g); // Not a local, which the jump from a fault could reset.

    g->launch = *l;
    g->warps_per_block = (unsigned)(volume(l->block_size) + WARP_SIZE - 1) / WARP_SIZE;
    g->shared_bytes = p->dynamic_shared_offset + l->dynamic_shared_bytes;
    g->stack_bytes = p->routines[0].frame_bytes + (p->routine_count > 1 ? CALL_STACK_BYTES : 0);
    if (setjmp(g->on_fault) == 0)
        run_blocks(g);

    const cudaError_t error = g->error;
    for (size_t i = 0; i < g->block_count; i++)
        free_block(g->blocks[i]);
    free(g->blocks);
    free(g);
    return error;
}
