/**
 * @file
 * Give each output a thread, and share tiles of 32 x 32 as day18/gemm/01 does.
 */
#include "problem.h"

enum { TILE = 32 };

/** An element of a matrix whose rows have `inputs` elements, or zero if that is outside it. */
static __device__ float load(const __half *matrix, int rows, int inputs, int row, int i)
{
    return row < rows && i < inputs ? __half2float(matrix[row * inputs + i]) : 0;
}

static __global__ void apply_layer(problem_job job)
{
    __shared__ float x_tile[TILE][TILE], weight_tile[TILE][TILE + 1];
    const int row = threadIdx.y, column = threadIdx.x;
    const int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    float sum = 0;

    for (int start = 0; start < job.inputs; start += TILE) {
        const int i = start + column;

        x_tile[row][column] = load(job.x, job.rows, job.inputs, top + row, i);
        weight_tile[row][column] = load(job.weights, job.outputs, job.inputs, left + row, i);
        __syncthreads(); // The tiles are whole.

        for (int p = 0; p < TILE; p++)
            sum += x_tile[row][p] * weight_tile[column][p];
        __syncthreads(); // Nobody needs them any more.
    }
    if (top + row < job.rows && left + column < job.outputs) {
        sum += __half2float(job.bias[left + column]);
        job.y[(top + row) * job.outputs + left + column] =
            __float2half(sum / 2 * (1 + erff(sum / sqrtf(2))));
    }
}

static void solve(problem_job job)
{
    const dim3 grid(blocks_for(job.outputs, TILE), blocks_for(job.rows, TILE));

    apply_layer<<<grid, dim3(TILE, TILE)>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Linear layer, plain", .run = solve)
