/**
 * @file
 * Give each thread whole numbers, so that all lanes of a warp run the same instructions.
 *
 * A thread takes two numbers, which are one float4, and computes the magnitude and the phase of
 * both.
 */
#include "problem.h"

#include <math.h>

enum { THREADS = 256 };

static __device__ float magnitude_of(float re, float im)
{
    return 10.0f * __log10f(re * re + im * im + 1e-12f); // A square root halves the logarithm.
}

static __device__ float phase_of(float re, float im)
{
    return atan2f(im, re) * (float)(180 / M_PI);
}

static __global__ void to_polar(problem_job job)
{
    const unsigned pair = blockIdx.x * THREADS + threadIdx.x, k = 2 * pair;

    if (k + 1 < (unsigned)job.count) {
        const float4 v = ((const float4 *)job.signal)[pair];

        ((float4 *)job.polar)[pair] = make_float4(magnitude_of(v.x, v.y), phase_of(v.x, v.y),
                                                  magnitude_of(v.z, v.w), phase_of(v.z, v.w));
    } else if (k < (unsigned)job.count) { // An odd count leaves one number over.
        const float2 v = ((const float2 *)job.signal)[k];

        ((float2 *)job.polar)[k] = make_float2(magnitude_of(v.x, v.y), phase_of(v.x, v.y));
    }
}

static void solve(problem_job job)
{
    to_polar<<<blocks_for(job.count, 2 * THREADS), THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Polar form", .run = solve)
