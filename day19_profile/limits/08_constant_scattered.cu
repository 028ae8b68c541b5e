/**
 * @file
 * Constant memory: every lane reads another word.
 *
 * The cache hands out one word at a time, so the warp's request is repeated for each of them.
 */
#include "limits.h"

static __constant__ float4 table[PERIOD];

static __global__ void read_again(limit_job job)
{
    float4 sum = {};

#pragma unroll 8
    for (unsigned round = 0; round < job.rounds; round++)
        sum += table[(round + threadIdx.x) & (job.period - 1)];
    job.y[my_index()] = sum;
}

static void fill_and_launch(limit_job job)
{
    CUDA_CHECK(cudaMemcpyToSymbolAsync(table, job.x, sizeof table, 0, cudaMemcpyDeviceToDevice));
    launch<read_again>(job);
}

static size_t source(size_t i, unsigned round, size_t)
{
    return (4 * round + i) % (4 * PERIOD);
}

LIMIT_STEP(.title = "Constant memory, scattered", .run = fill_and_launch, .source = source,
           .count = 1 << 22, .rounds = 64, .work = 4, .unit = "GB/s")
