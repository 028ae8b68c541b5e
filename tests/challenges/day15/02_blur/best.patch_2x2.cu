/**
 * @file
 * A thread computes 2 x 2 outputs from a patch that it holds in registers.
 */
#include "problem.h"

enum { ROWS = 2, COLUMNS = 2 };

static __constant__ float weights[SIDE * SIDE];

static __device__ int clamp(int i, int size)
{
    return min(max(i, 0), size - 1);
}

static __global__ void blur(problem_job job)
{
    const int left = (blockIdx.x * blockDim.x + threadIdx.x) * COLUMNS;
    const int top = (blockIdx.y * blockDim.y + threadIdx.y) * ROWS;
    float pixels[ROWS + SIDE - 1][COLUMNS + SIDE - 1];

    if (top >= job.height || left >= job.width)
        return;
#pragma unroll
    for (int r = 0; r < ROWS + SIDE - 1; r++)
#pragma unroll
        for (int c = 0; c < COLUMNS + SIDE - 1; c++)
            pixels[r][c] = job.image[clamp(top + r - RADIUS, job.height) * job.width +
                                     clamp(left + c - RADIUS, job.width)];
#pragma unroll
    for (int r = 0; r < ROWS; r++)
#pragma unroll
        for (int c = 0; c < COLUMNS; c++) {
            float sum = 0;

#pragma unroll
            for (int k = 0; k < SIDE * SIDE; k++)
                sum += weights[k] * pixels[r + k / SIDE][c + k % SIDE];
            if (top + r < job.height && left + c < job.width)
                job.blurred[(top + r) * job.width + left + c] = sum;
        }
}

static void solve(problem_job job)
{
    const dim3 block(32, 4);
    const dim3 grid(blocks_for(job.width, block.x * COLUMNS),
                    blocks_for(job.height, block.y * ROWS));

    CUDA_CHECK(
        cudaMemcpyToSymbolAsync(weights, job.weights, sizeof weights, 0, cudaMemcpyDeviceToDevice));
    blur<<<grid, block>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Blur", .run = solve)
