/**
 * @file
 * Let each thread take `factor` times as many elements before the tree begins.
 *
 * That part needs no barrier, since a thread combines into its own register, and every lane is
 * busy. The tree, with its ten barriers and its idle lanes, is paid for `factor` times less often.
 */
#include "reduce.h"

enum { THREADS = 1024 };

static __global__ void start(reduction op, float *result)
{
    *result = identity(op);
}

static __global__ void reduce(reduction op, const float *data, size_t count, size_t segment,
                              float *result)
{
    __shared__ float partial[THREADS];
    const unsigned t = threadIdx.x;
    const size_t first = blockIdx.x * segment, end = min(first + segment, count);
    float own = identity(op);

    //> Combine this thread's share of the segment into `own`.
#pragma unroll 8 // So that several loads are under way at once.
    for (size_t i = first + t; i < end; i += THREADS)
        own = combine(op, own, data[i]);

    //> [03 04] Put `own` in `partial`, run the tree, and join the block's result to `result`.
    partial[t] = own;
    for (unsigned stride = THREADS / 2; stride > 0; stride /= 2) {
        __syncthreads(); // This round reads what the last one wrote.
        if (t < stride)
            partial[t] = combine(op, partial[t], partial[t + stride]);
    }
    if (t == 0)
        combine_atomically(op, result, partial[0]);
}

static void launch(reduce_job job)
{
    const size_t factor = job.tunable, segment = factor * 2 * THREADS;

    start<<<1, 1>>>(job.op, job.result);
    reduce<<<blocks_for(job.count, segment), THREADS>>>(job.op, job.data, job.count, segment,
                                                        job.result);
    CUDA_CHECK(cudaGetLastError());
}

REDUCE_STEP(.title = "Coarsened", .run = launch, .tunable = {"factor", 1, 32, 65536})
