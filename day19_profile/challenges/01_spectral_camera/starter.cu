/**
 * @file
 * The code that the student is given. Its results are right.
 */
#include "problem.h"

enum { THREADS = 256 };

/** Adds the light of one band to the picture. */
static __global__ void expose(problem_job job, int band)
{
    const size_t pixel = (size_t)blockIdx.x * THREADS + threadIdx.x;

    if (pixel >= (size_t)job.pixels)
        return;

    const float light = job.light[pixel * BANDS + band];
    const float4 response = ((const float4 *)job.response)[band];
    float4 colour = ((float4 *)job.colour)[pixel];

    colour.x += light * response.x;
    colour.y += light * response.y;
    colour.z += light * response.z;
    colour.w += light * response.w;
    ((float4 *)job.colour)[pixel] = colour;
}

static void solve(problem_job job)
{
    CUDA_CHECK(cudaMemsetAsync(job.colour, 0, job.pixels * sizeof(float4)));
    for (int band = 0; band < BANDS; band++)
        expose<<<blocks_for(job.pixels, THREADS), THREADS>>>(job, band);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Spectral camera, the patient", .run = solve)
