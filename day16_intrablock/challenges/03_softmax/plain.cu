/**
 * @file
 * Give each row a thread, which reads it three times: for the maximum, the sum and the results.
 *
 * The lanes of a warp work a whole row apart, so no access is coalesced.
 */
#include "problem.h"

#include <math.h>

enum { THREADS = 128 };

static __global__ void softmax(problem_job job)
{
    const int row = blockIdx.x * THREADS + threadIdx.x;

    if (row >= job.rows)
        return;

    const float *x = job.x + (size_t)row * job.columns;
    float *y = job.y + (size_t)row * job.columns;
    float largest = -INFINITY, sum = 0;

    for (int c = 0; c < job.columns; c++)
        largest = fmaxf(largest, x[c]);
    for (int c = 0; c < job.columns; c++)
        sum += expf(x[c] - largest);
    for (int c = 0; c < job.columns; c++)
        y[c] = expf(x[c] - largest) / sum;
}

static void solve(problem_job job)
{
    softmax<<<blocks_for(job.rows, THREADS), THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Softmax, plain", .run = solve)
