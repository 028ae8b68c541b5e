/**
 * @file
 * Each thread has its own 16 counters in shared memory, which warps add up at the end.
 */
#include "problem.h"

enum { THREADS = 256, SEGMENT = 64 * THREADS };

static __global__ void count_late(problem_job job)
{
    __shared__ uint32_t counts[BINS][THREADS];
    const size_t server = blockIdx.y;
    const uint32_t *times = job.time + server * job.replies;
    const int first = blockIdx.x * SEGMENT, end = min(first + SEGMENT, job.replies);

    for (int bin = 0; bin < BINS; bin++)
        counts[bin][threadIdx.x] = 0;
    for (int reply = first + threadIdx.x; reply < end; reply += THREADS) {
        const uint32_t time = times[reply];

        if (time >= job.limit) {
            const uint32_t bin = min((time - job.limit) / BIN_WIDTH, BINS - 1);

            counts[bin][threadIdx.x]++;
        }
    }
    __syncthreads();
    for (int bin = threadIdx.x / 32; bin < BINS; bin += THREADS / 32) {
        uint32_t sum = 0;

        for (int t = threadIdx.x % 32; t < THREADS; t += 32)
            sum += counts[bin][t];
        for (int step = 16; step > 0; step /= 2)
            sum += __shfl_xor_sync(0xffffffff, sum, step);
        if (threadIdx.x % 32 == 0)
            atomicAdd(&job.late[server * BINS + bin], sum);
    }
}

static void solve(problem_job job)
{
    CUDA_CHECK(cudaMemsetAsync(job.late, 0, job.servers * BINS * sizeof(uint32_t)));
    count_late<<<dim3(blocks_for(job.replies, SEGMENT), job.servers), THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Late replies", .run = solve)
