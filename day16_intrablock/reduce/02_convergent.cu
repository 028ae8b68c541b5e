/**
 * @file
 * Keep the working threads next to each other.
 *
 * Halving the stride lets whole warps retire together, and neighbouring threads now touch
 * neighbouring words: one change cures both the divergence and the scattered accesses.
 */
#include "reduce.h"

static __global__ void reduce(float *data, unsigned count, float *result)
{
    const unsigned t = threadIdx.x;

    for (unsigned stride = blockDim.x; stride > 0; stride /= 2) {
        if (t < stride && t + stride < count)
            data[t] += data[t + stride];
        __syncthreads(); // The next round reads what this one wrote.
    }
    if (t == 0)
        *result = data[0];
}

static void launch(reduce_job job)
{
    reduce<<<1, threads_for_pairs(job.count)>>>(job.data, job.count, job.result);
    CUDA_CHECK(cudaGetLastError());
}

REDUCE_STEP(.title = "Convergent", .run = launch, .sums_in_one_block = true, .consumes_input = true)
