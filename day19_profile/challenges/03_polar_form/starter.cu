/**
 * @file
 * The code that the student is given. Its results are right.
 */
#include "problem.h"

#include <math.h>

enum { THREADS = 256 };

static __device__ float magnitude_of(float re, float im)
{
    return 20.0 * log10(sqrt(pow(re, 2.0) + pow(im, 2.0) + 1e-12));
}

static __device__ float phase_of(float re, float im)
{
    return atan2(im, re) * 180.0 / M_PI;
}

static __global__ void to_polar(problem_job job)
{
    const size_t i = (size_t)blockIdx.x * THREADS + threadIdx.x, k = i / 2;

    if (k >= (size_t)job.count)
        return;

    const float re = job.signal[2 * k], im = job.signal[2 * k + 1];

    job.polar[i] = i % 2 == 0 ? magnitude_of(re, im) : phase_of(re, im);
}

static void solve(problem_job job)
{
    to_polar<<<blocks_for(2 * (size_t)job.count, THREADS), THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Polar form, the patient", .run = solve)
