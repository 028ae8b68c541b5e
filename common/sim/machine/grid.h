/**
 * @file
 * One launch, and its clusters and blocks. Without clusters, each block is a cluster of its own.
 *
 * Clusters run one after another, in the order of their numbers. Only when all running ones are
 * waiting for something does another start, up to what the card could hold.
 */
#ifndef SIM_MACHINE_GRID_H
#define SIM_MACHINE_GRID_H

#include "sim/checks/state.h"
#include "sim/machine/card_model.h"
#include "sim/ptx/program.h"

#include <driver_types.h>
#include <vector_types.h>

typedef struct {
    const program *program;
    const char *name;
    dim3 grid_size, block_size, cluster_size;
    uint32_t dynamic_shared_bytes;
    uint8_t *arguments;
    uint64_t
        grid_barrier; /**< Device memory for `this_grid().sync()`; 0 unless it is cooperative. */
    card_model card;
} launch;

typedef struct block {
    struct grid *grid;
    struct cluster *cluster;
    uint64_t number; /**< The blocks of a cluster have consecutive ones. */
    uint3 index;
    struct warp *warps;
    uint8_t *shared;
    unsigned live_threads, threads_at_barrier;
    unsigned interval; /**< How many barriers it has passed. */
    block_checks checks;
} block;

typedef struct cluster {
    block *blocks;
    unsigned live_threads, threads_arrived;
    cluster_checks checks;
} cluster;

typedef struct grid {
    launch launch;
    unsigned warps_per_block, blocks_per_cluster;
    uint32_t shared_bytes, stack_bytes;
    cluster **clusters; /**< The running ones, then those that can be used again. */
    size_t cluster_count, running_count;
    uint64_t writes; /**< Stands still while every thread only waits. */
    /**
     * One for a warp's instruction, and one for every two lanes of an access: about the
     * time  taken.
     */
    uint64_t effort;
    uint64_t deadline; /**< The effort by which another block must have ended. */
    uint64_t progress_shown;
    struct tally *tally; /**< NULL if nobody counts. */
    grid_checks checks;
    jmp_buf on_fault;
    cudaError_t error;
} grid;

/** Runs the launch to its end, or to the first fault. */
cudaError_t grid_run(const launch *l);

/** `blockIdx` of the block with that number. */
uint3 block_index(const launch *l, uint64_t number);

static inline uint64_t volume(dim3 size)
{
    return (uint64_t)size.x * size.y * size.z;
}

/** The coordinates of item `number`, where x runs fastest. */
static inline uint3 coordinates(uint64_t number, dim3 size)
{
    return (uint3){number % size.x, number / size.x % size.y, number / size.x / size.y};
}

/** The grid's size, counted in clusters. */
static inline dim3 clusters_in(const launch *l)
{
    return (dim3){l->grid_size.x / l->cluster_size.x, l->grid_size.y / l->cluster_size.y,
                  l->grid_size.z / l->cluster_size.z};
}

#endif
