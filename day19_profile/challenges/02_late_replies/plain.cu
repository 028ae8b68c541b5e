/**
 * @file
 * Cut each server's log into segments, and give each segment a block.
 *
 * The grid now grows with the logs, so it fills the card however few servers there are.
 */
#include "problem.h"

enum { THREADS = 256, SEGMENT = 32 * THREADS };

static __global__ void count_late(problem_job job)
{
    const size_t server = blockIdx.y;
    const uint32_t *times = job.time + server * job.replies;
    const int first = blockIdx.x * SEGMENT, end = min(first + SEGMENT, job.replies);

    for (int reply = first + threadIdx.x; reply < end; reply += THREADS) {
        const uint32_t time = times[reply];

        if (time >= job.limit) {
            const uint32_t bin = min((time - job.limit) / BIN_WIDTH, BINS - 1);

            atomicAdd(&job.late[server * BINS + bin], 1);
        }
    }
}

static void solve(problem_job job)
{
    const dim3 grid(blocks_for(job.replies, SEGMENT), job.servers);

    CUDA_CHECK(cudaMemsetAsync(job.late, 0, job.servers * BINS * sizeof(uint32_t)));
    count_late<<<grid, THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Late replies, first cure", .run = solve)
