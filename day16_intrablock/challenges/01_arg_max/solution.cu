/**
 * @file
 * A draft.
 */
#include "problem.h"

static __global__ void find(const float *values, int count, float *largest, int *index)
{
    int best = 0;

    for (int i = 1; i < count; i++)
        if (values[i] > values[best])
            best = i;
    *largest = values[best];
    *index = best;
}

static void solve(problem_job job)
{
    find<<<1, 1>>>(job.values, job.count, job.largest, job.index);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Arg max", .run = solve)
