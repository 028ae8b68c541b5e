/**
 * @file
 * Give each output a thread, which loads its 25 pixels and the 25 weights from global memory.
 */
#include "problem.h"

enum { BLOCK_WIDTH = 32, BLOCK_HEIGHT = 8 };

static __device__ int nearest_inside(int index, int count)
{
    return min(max(index, 0), count - 1);
}

static __global__ void blur(problem_job job)
{
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    const int column = blockIdx.x * blockDim.x + threadIdx.x;

    if (row < job.height && column < job.width) {
        float sum = 0;

        for (int i = 0; i < SIDE; i++) {
            for (int j = 0; j < SIDE; j++) {
                const int from_row = nearest_inside(row + i - RADIUS, job.height);
                const int from_column = nearest_inside(column + j - RADIUS, job.width);

                sum += job.weights[i * SIDE + j] * job.image[from_row * job.width + from_column];
            }
        }
        job.blurred[row * job.width + column] = sum;
    }
}

static void solve(problem_job job)
{
    const dim3 block(BLOCK_WIDTH, BLOCK_HEIGHT);
    const dim3 grid(blocks_for(job.width, block.x), blocks_for(job.height, block.y));

    blur<<<grid, block>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Blur, plain", .run = solve)
