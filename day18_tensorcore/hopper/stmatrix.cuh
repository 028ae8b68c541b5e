/**
 * @file
 * `stmatrix`, which does the reverse of `ldmatrix`. It needs compute capability 9.0.
 */
#ifndef HOPPER_STMATRIX_CUH
#define HOPPER_STMATRIX_CUH

#include "../mma.cuh"
#include "kernels/mbarrier.cuh"

/**
 * The whole warp stores four matrices of 8 x 8 to shared memory. Lane 8m + r gives the address of
 * row r of matrix m, which is 16 aligned bytes. In `from[m]`, member t of group g brings the
 * elements 2t and 2t + 1 of row g of matrix m. PTX manual: "stmatrix".
 */
static inline __device__ void store_matrices(void *row, const __nv_bfloat162 from[4])
{
    FROM_HOPPER_ON("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};"
                   :
                   : "r"(shared_address(row)), "r"(word_of(from[0])), "r"(word_of(from[1])),
                     "r"(word_of(from[2])), "r"(word_of(from[3])));
}

#endif
