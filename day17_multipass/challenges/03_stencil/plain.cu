/**
 * @file
 * Give each point a thread, which loads all seven of its inputs from global memory.
 */
#include "problem.h"

enum { BLOCK_COLUMNS = 32, BLOCK_ROWS = 8 };

static __global__ void stencil(problem_job job)
{
    const int x = blockIdx.x * BLOCK_COLUMNS + threadIdx.x;
    const int y = blockIdx.y * BLOCK_ROWS + threadIdx.y, z = blockIdx.z;
    const size_t plane = (size_t)job.rows * job.columns;
    const size_t i = z * plane + (size_t)y * job.columns + x;

    if (x >= job.columns || y >= job.rows)
        return;

    float sum = job.centre * job.in[i];
    if (x > 0)
        sum += job.left * job.in[i - 1];
    if (x + 1 < job.columns)
        sum += job.right * job.in[i + 1];
    if (y > 0)
        sum += job.up * job.in[i - job.columns];
    if (y + 1 < job.rows)
        sum += job.down * job.in[i + job.columns];
    if (z > 0)
        sum += job.front * job.in[i - plane];
    if (z + 1 < job.planes)
        sum += job.back * job.in[i + plane];
    job.out[i] = sum;
}

static void solve(problem_job job)
{
    const dim3 grid(blocks_for(job.columns, BLOCK_COLUMNS), blocks_for(job.rows, BLOCK_ROWS),
                    job.planes);

    stencil<<<grid, dim3(BLOCK_COLUMNS, BLOCK_ROWS)>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Stencil, plain", .run = solve)
