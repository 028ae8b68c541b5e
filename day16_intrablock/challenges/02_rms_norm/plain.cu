/**
 * @file
 * Give each row a thread, which runs the CPU's two loops.
 *
 * The lanes of a warp work a whole row apart, so no access to x or y is coalesced.
 */
#include "problem.h"

enum { THREADS = 128 };

static __global__ void normalise(problem_job job)
{
    const int row = blockIdx.x * THREADS + threadIdx.x;

    if (row >= job.rows)
        return;

    const float *x = job.x + (size_t)row * job.columns;
    float *y = job.y + (size_t)row * job.columns;
    float squares = 0;

    for (int c = 0; c < job.columns; c++)
        squares += x[c] * x[c];

    const float scale = 1 / sqrtf(squares / job.columns + job.epsilon);
    for (int c = 0; c < job.columns; c++)
        y[c] = x[c] * scale * job.weight[c];
}

static void solve(problem_job job)
{
    normalise<<<blocks_for(job.rows, THREADS), THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "RMS norm, plain", .run = solve)
