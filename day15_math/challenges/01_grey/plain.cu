/**
 * @file
 * Give each pixel a thread, in a grid of two dimensions whose warps lie along the rows.
 */
#include "problem.h"

enum { BLOCK_WIDTH = 32, BLOCK_HEIGHT = 8 };

static __global__ void to_grey(problem_job job)
{
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    const int column = blockIdx.x * blockDim.x + threadIdx.x;

    if (row < job.height && column < job.width) {
        const size_t i = (size_t)row * job.width + column;
        const unsigned red = job.rgb[3 * i], green = job.rgb[3 * i + 1], blue = job.rgb[3 * i + 2];
        const unsigned sum = RED_WEIGHT * red + GREEN_WEIGHT * green + BLUE_WEIGHT * blue;

        job.grey[i] = (sum + TOTAL_WEIGHT / 2) / TOTAL_WEIGHT;
    }
}

static void solve(problem_job job)
{
    const dim3 block(BLOCK_WIDTH, BLOCK_HEIGHT);
    const dim3 grid(blocks_for(job.width, block.x), blocks_for(job.height, block.y));

    to_grey<<<grid, block>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Grey, plain", .run = solve)
