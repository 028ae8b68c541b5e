/**
 * @file
 * Bring a block's pixels into shared memory with coalesced loads, and add up the bands from there.
 *
 * A thread still owns one pixel. But the light of a block's pixels is one run of memory, so the
 * threads can fetch it together, with neighbouring lanes at neighbouring addresses.
 */
#include "problem.h"

enum { THREADS = 128, QUADS = BANDS / 4 }; // A pixel's light is QUADS float4.

static __device__ void add_band(float4 *colour, float light, float4 response)
{
    colour->x += light * response.x;
    colour->y += light * response.y;
    colour->z += light * response.z;
    colour->w += light * response.w;
}

static __global__ void expose(problem_job job)
{
    __shared__ float4 tile[THREADS][QUADS + 1]; // The padding spreads a column over the banks.
    __shared__ float4 response[BANDS];
    const unsigned t = threadIdx.x;
    const size_t first_pixel = (size_t)blockIdx.x * THREADS;
    const unsigned pixels = min((size_t)THREADS, job.pixels - first_pixel);
    const float4 *light = (const float4 *)job.light + first_pixel * QUADS;
    float4 colour = {};

#pragma unroll
    for (unsigned turn = 0; turn < QUADS; turn++) {
        const unsigned i = turn * THREADS + t;

        tile[i / QUADS][i % QUADS] = i < pixels * QUADS ? light[i] : float4{};
    }
    if (t < BANDS)
        response[t] = ((const float4 *)job.response)[t];
    __syncthreads(); // A thread's pixel was fetched by other threads.

#pragma unroll
    for (unsigned quad = 0; quad < QUADS; quad++) {
        const float4 four_bands = tile[t][quad];

        add_band(&colour, four_bands.x, response[4 * quad]);
        add_band(&colour, four_bands.y, response[4 * quad + 1]);
        add_band(&colour, four_bands.z, response[4 * quad + 2]);
        add_band(&colour, four_bands.w, response[4 * quad + 3]);
    }
    if (t < pixels)
        ((float4 *)job.colour)[first_pixel + t] = colour;
}

static void solve(problem_job job)
{
    expose<<<blocks_for(job.pixels, THREADS), THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Spectral camera", .run = solve)
