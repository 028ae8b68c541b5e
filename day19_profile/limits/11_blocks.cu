/**
 * @file
 * Starting blocks: a copy in which each block is a single thread.
 *
 * One unit hands blocks to all the SMs, one at a time. `--tune` makes each block reserve so many
 * KiB of shared memory. With 64, few fit on an SM, and a block must wait for an earlier one's
 * place.
 */
#include "limits.h"

static __global__ void copy_one(limit_job job)
{
    job.y[blockIdx.x] = job.x[blockIdx.x];
}

static void launch_many_blocks(limit_job job)
{
    const int bytes = job.tunable * 1024;

    CUDA_CHECK(cudaFuncSetAttribute(copy_one, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    copy_one<<<job.blocks * THREADS, 1, bytes>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

LIMIT_STEP(.title = "Starting blocks", .run = launch_many_blocks, .tunable = {"kib", 0, 0, 64},
           .count = 1 << 22, .rounds = 1, .work = 0.25, .unit = "blocks/ns")
