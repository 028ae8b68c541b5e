/**
 * @file
 * Add all of a pixel's bands in one launch, and keep the sums in registers.
 *
 * DRAM now delivers each sector of the light once, and the colours are written once.
 */
#include "problem.h"

enum { THREADS = 256 };

static __global__ void expose(problem_job job)
{
    const size_t pixel = (size_t)blockIdx.x * THREADS + threadIdx.x;
    float4 colour = {};

    if (pixel >= (size_t)job.pixels)
        return;
    for (int band = 0; band < BANDS; band++) {
        const float light = job.light[pixel * BANDS + band];
        const float4 response = ((const float4 *)job.response)[band];

        colour.x += light * response.x;
        colour.y += light * response.y;
        colour.z += light * response.z;
        colour.w += light * response.w;
    }
    ((float4 *)job.colour)[pixel] = colour;
}

static void solve(problem_job job)
{
    expose<<<blocks_for(job.pixels, THREADS), THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Spectral camera, first cure", .run = solve)
