/**
 * @file
 * Give each row a thread, which adds up the row's terms one after another.
 */
#include "problem.h"

enum { THREADS = 256 };

static __global__ void multiply(problem_job job)
{
    const int row = blockIdx.x * THREADS + threadIdx.x;
    float sum = 0;

    if (row >= job.rows)
        return;
    for (int k = job.row_start[row]; k < job.row_start[row + 1]; k++)
        sum += job.value[k] * job.x[job.column[k]];
    job.y[row] = sum;
}

static void solve(problem_job job)
{
    multiply<<<blocks_for(job.rows, THREADS), THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Sparse product, plain", .run = solve)
