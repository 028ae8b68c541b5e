/**
 * @file
 * Latency: a copy by so few warps that no part of the card is busy.
 *
 * A warp has one load under way, and waits for it before it starts the next. So the bytes in
 * flight are known, and the latency is those over the rate, which counts the bytes that are read.
 */
#include "limits.h"

/** Each has one warp, which loads 512 bytes at a time. */
enum { BLOCKS = 64 };

static __global__ void copy_slowly(limit_job job)
{
    const size_t count = (size_t)job.blocks * THREADS;

#pragma unroll 1
    for (size_t i = blockIdx.x * warpSize + threadIdx.x; i < count; i += BLOCKS * warpSize)
        job.y[i] = job.x[i];
}

static void launch_few(limit_job job)
{
    copy_slowly<<<BLOCKS, 32>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

LIMIT_STEP(.title = "Latency", .run = launch_few, .count = 1 << 25, .rounds = 1, .work = 4,
           .unit = "GB/s")
