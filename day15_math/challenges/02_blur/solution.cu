/**
 * @file
 * Keep the weights in constant memory, and give each thread a tall, narrow patch of outputs.
 *
 * Neighbouring outputs need mostly the same pixels, so a thread loads each of those once, into a
 * register. The patch is narrow so that the lanes of a warp, whose patches lie side by side, touch
 * addresses that are close together.
 */
#include "problem.h"

enum { THREADS = 128 };
enum { ROWS = 12, COLUMNS = 2 }; // The outputs of one thread.
enum { LOADED_ROWS = ROWS + 2 * RADIUS, LOADED_COLUMNS = COLUMNS + 2 * RADIUS }; // What they need.

static __constant__ float weights[SIDE][SIDE];

static __device__ int nearest_inside(int index, int count)
{
    return min(max(index, 0), count - 1);
}

static __global__ void blur(problem_job job)
{
    const int top = blockIdx.y * ROWS;
    const int left = (blockIdx.x * blockDim.x + threadIdx.x) * COLUMNS;
    float pixels[LOADED_ROWS][LOADED_COLUMNS];
    float sums[ROWS][COLUMNS] = {{0}};

    if (left >= job.width)
        return;

#pragma unroll
    for (int r = 0; r < LOADED_ROWS; r++) {
#pragma unroll
        for (int c = 0; c < LOADED_COLUMNS; c++) {
            const int from_row = nearest_inside(top + r - RADIUS, job.height);
            const int from_column = nearest_inside(left + c - RADIUS, job.width);

            pixels[r][c] = job.image[from_row * job.width + from_column];
        }
    }

    // Each weight in turn meets all outputs, whose sums do not have to wait for each other.
#pragma unroll
    for (int j = 0; j < SIDE; j++)
#pragma unroll
        for (int i = 0; i < SIDE; i++)
#pragma unroll
            for (int r = 0; r < ROWS; r++)
#pragma unroll
                for (int c = 0; c < COLUMNS; c++)
                    sums[r][c] += weights[i][j] * pixels[r + i][c + j];

#pragma unroll
    for (int r = 0; r < ROWS; r++)
#pragma unroll
        for (int c = 0; c < COLUMNS; c++)
            if (top + r < job.height && left + c < job.width)
                job.blurred[(top + r) * job.width + left + c] = sums[r][c];
}

static void solve(problem_job job)
{
    const dim3 grid(blocks_for(job.width, THREADS * COLUMNS), blocks_for(job.height, ROWS));

    CUDA_CHECK(
        cudaMemcpyToSymbolAsync(weights, job.weights, sizeof weights, 0, cudaMemcpyDeviceToDevice));
    blur<<<grid, THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Blur", .run = solve)
