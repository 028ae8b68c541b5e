/**
 * @file
 * Constant memory: all lanes of a warp read the same word.
 *
 * It is a small cache of its own, which hands one word to a whole warp. Kernel arguments live
 * there. The rate counts what each lane receives.
 */
#include "limits.h"

static __constant__ float4 table[PERIOD];

static __global__ void read_again(limit_job job)
{
    float4 sum = {};

#pragma unroll 8
    for (unsigned round = 0; round < job.rounds; round++)
        sum += table[round & (job.period - 1)];
    job.y[my_index()] = sum;
}

static void fill_and_launch(limit_job job)
{
    CUDA_CHECK(cudaMemcpyToSymbolAsync(table, job.x, sizeof table, 0, cudaMemcpyDeviceToDevice));
    launch<read_again>(job);
}

static size_t source(size_t i, unsigned round, size_t)
{
    return 4 * round + i % 4;
}

LIMIT_STEP(.title = "Constant memory, uniform", .run = fill_and_launch, .source = source,
           .count = 1 << 22, .rounds = 1024, .work = 4, .unit = "GB/s")
