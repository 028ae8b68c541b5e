/**
 * @file
 * Eight lanes share a pixel, with four bands each, and add up their sums by shuffles.
 */
#include "problem.h"

enum { THREADS = 256 };

static __device__ void add(float4 *sum, float light, float4 response)
{
    sum->x += light * response.x;
    sum->y += light * response.y;
    sum->z += light * response.z;
    sum->w += light * response.w;
}

static __global__ void expose(problem_job job)
{
    const size_t first = (size_t)blockIdx.x * THREADS;
    const int part = threadIdx.x % 8;
    float4 response[4];

    for (int i = 0; i < 4; i++)
        response[i] = ((const float4 *)job.response)[4 * part + i];
    for (int turn = 0; turn < 8; turn++) {
        const size_t pixel = first + turn * (THREADS / 8) + threadIdx.x / 8;
        float4 sum = {0, 0, 0, 0};

        if (pixel < (size_t)job.pixels) {
            const float4 light = ((const float4 *)job.light)[pixel * 8 + part];

            add(&sum, light.x, response[0]);
            add(&sum, light.y, response[1]);
            add(&sum, light.z, response[2]);
            add(&sum, light.w, response[3]);
        }
        for (int step = 4; step > 0; step /= 2) {
            sum.x += __shfl_xor_sync(0xffffffff, sum.x, step);
            sum.y += __shfl_xor_sync(0xffffffff, sum.y, step);
            sum.z += __shfl_xor_sync(0xffffffff, sum.z, step);
            sum.w += __shfl_xor_sync(0xffffffff, sum.w, step);
        }
        if (part == 0 && pixel < (size_t)job.pixels)
            ((float4 *)job.colour)[pixel] = sum;
    }
}

static void solve(problem_job job)
{
    expose<<<blocks_for(job.pixels, THREADS), THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Spectral camera", .run = solve)
