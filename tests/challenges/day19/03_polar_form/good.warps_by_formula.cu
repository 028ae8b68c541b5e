/**
 * @file
 * Half of the warps of a block compute magnitudes, and the other half phases.
 */
#include "problem.h"

#include <math.h>

enum { THREADS = 256 };

static __device__ float magnitude_of(float re, float im)
{
    return 10.0f * log10f(re * re + im * im + 1e-12f);
}

static __device__ float phase_of(float re, float im)
{
    return atan2f(im, re) * (float)(180.0 / M_PI);
}

static __global__ void to_polar(problem_job job)
{
    const size_t k = (size_t)blockIdx.x * (THREADS / 2) + threadIdx.x % (THREADS / 2);

    if (k >= (size_t)job.count)
        return;

    const float2 z = ((const float2 *)job.signal)[k];

    if (threadIdx.x < THREADS / 2)
        job.polar[2 * k] = magnitude_of(z.x, z.y);
    else
        job.polar[2 * k + 1] = phase_of(z.x, z.y);
}

static void solve(problem_job job)
{
    to_polar<<<blocks_for(job.count, THREADS / 2), THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Polar form", .run = solve)
