/**
 * @file
 * The code that the student is given. Its results are right.
 */
#include "problem.h"

enum { THREADS = 256 };

static __global__ void count_late(problem_job job)
{
    const size_t server = blockIdx.x;
    const uint32_t *times = job.time + server * job.replies;

    for (int reply = threadIdx.x; reply < job.replies; reply += THREADS) {
        const uint32_t time = times[reply];

        if (time >= job.limit) {
            const uint32_t bin = min((time - job.limit) / BIN_WIDTH, BINS - 1);

            atomicAdd(&job.late[server * BINS + bin], 1);
        }
    }
}

static void solve(problem_job job)
{
    CUDA_CHECK(cudaMemsetAsync(job.late, 0, job.servers * BINS * sizeof(uint32_t)));
    count_late<<<job.servers, THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Late replies, the patient", .run = solve)
