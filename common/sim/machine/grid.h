/**
 * @file
 * One launch, and its blocks.
 *
 * Blocks run one after another, in the order of their numbers. Only when all running blocks are
 * waiting for something does another one start, up to what the card could hold.
 */
#ifndef SIM_MACHINE_GRID_H
#define SIM_MACHINE_GRID_H

#include "sim/machine/card_model.h"
#include "sim/ptx/program.h"

#include <driver_types.h>
#include <vector_types.h>

typedef struct {
    const program *program;
    const char *name;
    dim3 grid_size, block_size;
    uint32_t dynamic_shared_bytes;
    uint8_t *arguments;
    card_model card;
} launch;

typedef struct block {
    struct grid *grid;
    uint3 index;
    struct warp *warps;
    uint8_t *shared;
    unsigned live_threads;
    unsigned threads_at_barrier;
} block;

typedef struct grid {
    launch launch;
    unsigned warps_per_block;
    uint32_t shared_bytes, stack_bytes;
    block **blocks; /**< The running ones, then those that can be used again. */
    size_t block_count, running_count;
    uint64_t writes; /**< Stands still while every thread only waits. */
    jmp_buf on_fault;
    cudaError_t error;
} grid;

/** Runs the launch to its end, or to the first fault. */
cudaError_t grid_run(const launch *l);

static inline uint64_t volume(dim3 size)
{
    return (uint64_t)size.x * size.y * size.z;
}

/** The coordinates of item `number`, where x runs fastest. */
static inline uint3 coordinates(uint64_t number, dim3 size)
{
    return (uint3){number % size.x, number / size.x % size.y, number / size.x / size.y};
}

#endif
