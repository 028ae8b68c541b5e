/**
 * @file
 * What all steps of the `hopper` track have in common: the depth of a tile, the matrices as TMA
 * sees them, and a store that stays inside C.
 */
#ifndef HOPPER_TILES_CUH
#define HOPPER_TILES_CUH

#include "../mma.cuh"
#include "hopper.h"
#include "kernels/tma.cuh"

enum { WARP_SIZE = 32 };

/** A row of a tile holds DEPTH terms of a row of A, or of a column of B. That is 128 bytes. */
enum { DEPTH = 64, PIECES = DEPTH / PIECE };

/** One Tensor Core instruction takes a slice of 16 terms. */
enum { SLICE_TERMS = 16, SLICE_PIECES = SLICE_TERMS / PIECE, SLICES = DEPTH / SLICE_TERMS };

/** A warp holds its sums in fragments of 16 x 8. A lane has two in each half of a fragment. */
enum { FRAGMENT_ROWS = 16, FRAGMENT_COLUMNS = 8, HALF = FRAGMENT_ROWS / 2, LANE_SUMS = 4 };

/** How many parts of that size cover `count` items. */
static inline __host__ __device__ unsigned parts_of(unsigned count, unsigned size)
{
    return (count + size - 1) / size;
}

static inline tma_matrix matrix_a(hopper_job job)
{
    return {CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, job.a, job.m, job.k,
            job.input_pitch * sizeof(bfloat16)};
}

/** B as it lies in memory, so each row of this matrix is a column of B. */
static inline tma_matrix matrix_b(hopper_job job)
{
    return {CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, job.b, job.n, job.k,
            job.input_pitch * sizeof(bfloat16)};
}

static inline tma_matrix matrix_c(hopper_job job)
{
    return {CU_TENSOR_MAP_DATA_TYPE_BFLOAT16, job.c, job.m, job.n,
            job.output_pitch * sizeof(bfloat16)};
}

/**
 * Rounds and stores this lane's four sums of the fragment that starts at C[top][left]. What lies
 * outside C is left out.
 */
static inline __device__ void store_fragment(const hopper_job &job, unsigned top, unsigned left,
                                             const float sum[LANE_SUMS])
{
    const unsigned column = left + 2 * lane_member();

    for (int half = 0; half < 2; half++) {
        const unsigned row = top + half * HALF + lane_group();

        if (row < job.m && column < job.n)
            *(__nv_bfloat162 *)&job.c[row * job.output_pitch + column] =
                __floats2bfloat162_rn(sum[2 * half], sum[2 * half + 1]);
    }
}

/** Lets a kernel have that much dynamic shared memory, which is more than the usual 48 KiB. */
template <class Kernel> static void allow_shared_bytes(Kernel *kernel, int bytes)
{
    CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
}

#endif
