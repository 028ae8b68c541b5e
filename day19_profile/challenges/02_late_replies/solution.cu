/**
 * @file
 * Count each segment of a log in shared memory, and add the block's counts to the output once.
 *
 * A block then makes BINS atomics in global memory, however many of its replies are late. Each
 * thread loads all of its times before it counts any, so that those loads are under way together.
 */
#include "problem.h"

enum { THREADS = 256, PER_THREAD = 32, SEGMENT = PER_THREAD * THREADS };

static __global__ void count_late(problem_job job)
{
    __shared__ uint32_t late[BINS];
    const int t = threadIdx.x, first = blockIdx.x * SEGMENT + t;
    const size_t server = blockIdx.y;
    const uint32_t *times = job.time + server * job.replies + first;
    uint32_t time[PER_THREAD];

    if (t < BINS)
        late[t] = 0;
    __syncthreads(); // No thread may count before the counts are 0.

#pragma unroll
    for (int i = 0; i < PER_THREAD; i++) // A time of 0 is never late.
        time[i] = first + i * THREADS < job.replies ? times[i * THREADS] : 0;
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++)
        if (time[i] >= job.limit)
            atomicAdd(&late[min((time[i] - job.limit) / BIN_WIDTH, BINS - 1)], 1);
    __syncthreads(); // All threads must have counted before the counts are read.

    if (t < BINS)
        atomicAdd(&job.late[server * BINS + t], late[t]);
}

static void solve(problem_job job)
{
    const dim3 grid(blocks_for(job.replies, SEGMENT), job.servers);

    CUDA_CHECK(cudaMemsetAsync(job.late, 0, job.servers * BINS * sizeof(uint32_t)));
    count_late<<<grid, THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Late replies", .run = solve)
