/**
 * @file
 * Lay a warp along a row of C.
 *
 * The 32 threads of a warp differ in threadIdx.x and make their accesses together. With x along j
 * they read one value of A and 128 adjacent bytes of B: 5 sectors of 32 bytes, where x along i
 * needed 33.
 */
#include "tracks/gemm_track.h"

static __global__ void multiply(gemm_job job)
{
    const size_t i = blockIdx.y * blockDim.y + threadIdx.y;
    const size_t j = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < job.m && j < job.n) {
        float sum = 0;

        for (size_t p = 0; p < job.k; p++)
            sum += job.a[i * job.k + p] * job.b[p * job.n + j];
        job.c[i * job.n + j] = sum;
    }
}

static void launch(gemm_job job)
{
    const dim3 block(32, 32);
    const dim3 grid(blocks_for(job.n, block.x), blocks_for(job.m, block.y));

    multiply<<<grid, block>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

GEMM_STEP(.title = "The same, coalesced", .run = launch)
