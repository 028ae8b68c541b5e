/**
 * @file
 * Give each row a thread, which runs the CPU's loop.
 *
 * The lanes of a warp work a whole row apart, so no access is coalesced.
 */
#include "problem.h"

enum { THREADS = 128 };

static __global__ void scan_rows(problem_job job)
{
    const int row = blockIdx.x * THREADS + threadIdx.x;

    if (row >= job.rows)
        return;

    const int *x = job.x + (size_t)row * job.columns;
    int *y = job.y + (size_t)row * job.columns;
    int sum = 0;

    for (int c = 0; c < job.columns; c++) {
        sum += x[c];
        y[c] = sum;
    }
}

static void solve(problem_job job)
{
    scan_rows<<<blocks_for(job.rows, THREADS), THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Row scan, plain", .run = solve)
