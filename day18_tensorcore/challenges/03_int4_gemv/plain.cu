/**
 * @file
 * Give each row a thread, which unpacks one code after the other.
 */
#include "problem.h"

enum { THREADS = 128, CODES_IN_WORD = 8 };

static __global__ void multiply(problem_job job)
{
    const size_t row = (size_t)blockIdx.x * THREADS + threadIdx.x;
    float sum = 0;

    if (row >= (size_t)job.rows)
        return;
    for (int c = 0; c < job.columns; c += CODES_IN_WORD) {
        const uint32_t word = job.codes[(row * job.columns + c) / CODES_IN_WORD];
        const float scale = __half2float(job.scales[(row * job.columns + c) / GROUP]);

        for (int i = 0; i < CODES_IN_WORD; i++) {
            const int code = (word >> (4 * i)) & 15;

            sum += scale * (float)(code - 8) * __half2float(job.x[c + i]);
        }
    }
    job.y[row] = sum;
}

static void solve(problem_job job)
{
    multiply<<<blocks_for(job.rows, THREADS), THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "4-bit GEMV, plain", .run = solve)
