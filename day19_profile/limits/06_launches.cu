/**
 * @file
 * Launches: one for each round, with next to nothing to do.
 *
 * So many take longer than the clock's limit for graph replay. This is the pace of a program that
 * simply launches, CPU included.
 */
#include "limits.h"

static __global__ void add_once(limit_job job, bool is_first)
{
    float4 sum = is_first ? float4{} : job.y[my_index()];

    sum += job.x[my_index()];
    job.y[my_index()] = sum;
}

static void launch_many(limit_job job)
{
    for (unsigned round = 0; round < job.rounds; round++)
        add_once<<<job.blocks, THREADS>>>(job, round == 0);
    CUDA_CHECK(cudaGetLastError());
}

LIMIT_STEP(.title = "Launches", .run = launch_many, .count = BLOCK_ELEMENTS, .rounds = 256,
           .unit = "launches/us")
