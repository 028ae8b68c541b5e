/**
 * @file
 * Give each block a histogram of its own in shared memory, and add that to the result at the end.
 *
 * Atomics on one word take turns. In shared memory only one block's threads wait for each other,
 * and global memory gets `BINS` atomics from a block, however many values that has counted.
 *
 * Format:    3
 */
#include "problem.h"

enum { THREADS = 256, SEGMENT = 32 * THREADS };

static __global__ void count(const int *values, size_t length, int *totals)
{
    __shared__ int counts[BINS];
    const size_t start = (size_t)blockIdx.x * SEGMENT, end = min(start + SEGMENT, length);

    //> Count this block's segment in shared memory.
    for (unsigned bin = threadIdx.x; bin < BINS; bin += THREADS)
        counts[bin] = 0;
    __syncthreads(); // Any thread may add to any bin.
    for (size_t i = start + threadIdx.x; i < end; i += THREADS)
        atomicAdd(&counts[values[i]], 1);

    //> Add the block's counts to the totals.
    __syncthreads(); // A bin is complete only when all threads have counted.
    for (unsigned bin = threadIdx.x; bin < BINS; bin += THREADS)
        atomicAdd(&totals[bin], counts[bin]);
}

static void launch(own_job job)
{
    const size_t length = job.size[0];

    CUDA_CHECK(cudaMemsetAsync(job.output, 0, BINS * sizeof(int)));
    count<<<blocks_for(length, SEGMENT), THREADS>>>((const int *)job.input, length,
                                                    (int *)job.output);
    CUDA_CHECK(cudaGetLastError());
}

OWN_STEP(.title = "A histogram in shared memory", .run = launch)
