/**
 * @file
 * A block walks along each row, and a thread takes every 256th pixel of it.
 */
#include "problem.h"

enum { THREADS = 256 };

static __device__ uint32_t grey_of(uint32_t red, uint32_t green, uint32_t blue)
{
    return (RED_WEIGHT * red + GREEN_WEIGHT * green + BLUE_WEIGHT * blue + 128) / TOTAL_WEIGHT;
}

static __global__ void convert(problem_job job)
{
    for (int column = threadIdx.x; column < job.width; column += THREADS) {
        const size_t i = (size_t)blockIdx.x * job.width + column;

        job.grey[i] = grey_of(job.rgb[3 * i], job.rgb[3 * i + 1], job.rgb[3 * i + 2]);
    }
}

static void solve(problem_job job)
{
    convert<<<job.height, THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Grey", .run = solve)
