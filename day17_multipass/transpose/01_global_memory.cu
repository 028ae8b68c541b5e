/**
 * @file
 * Give every element a thread, which reads it and writes it to its new place.
 *
 * A warp lies along a row of the input, so it lies down a column of the output: it reads 8 sectors
 * and writes 32. Swapping x and y would only move the cost to the read.
 */
#include "transpose.h"

enum { TILE = 32 };

static __global__ void transpose(transpose_job job)
{
    const unsigned x = threadIdx.x, y = threadIdx.y;
    const size_t top = (size_t)blockIdx.y * TILE, left = (size_t)blockIdx.x * TILE;

    if (top + y < job.rows && left + x < job.columns)
        job.out[(left + x) * job.rows + top + y] =
            conjugate(job.in[(top + y) * job.columns + left + x]);
}

static void launch(transpose_job job)
{
    const dim3 grid(blocks_for(job.columns, TILE), blocks_for(job.rows, TILE));

    transpose<<<grid, dim3(TILE, TILE)>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

TRANSPOSE_STEP(.title = "Global memory only", .run = launch)
