/**
 * @file
 * L2: read an array that fits in it, again and again.
 *
 * In each round a block reads a part far from its last one. `__ldcg` goes past L1, which would
 * otherwise answer.
 */
#include "limits.h"

/** In blocks. Blocks that asked for the same lines at the same moment would share one answer. */
enum { LEAP = 127 };

static __global__ void read_again(limit_job job)
{
    float4 sum = {};

#pragma unroll 8
    for (unsigned round = 0; round < job.rounds; round++) {
        const size_t block = (blockIdx.x + (round & (job.period - 1)) * LEAP) & (gridDim.x - 1);

        sum += __ldcg(&job.x[block * THREADS + threadIdx.x]);
    }
    job.y[my_index()] = sum;
}

static size_t source(size_t i, unsigned round, size_t count)
{
    return (i + round * LEAP * BLOCK_ELEMENTS) % count;
}

LIMIT_STEP(.title = "L2 cache", .run = launch<read_again>, .source = source, .count = 1 << 22,
           .rounds = 256, .work = 4, .unit = "GB/s")
