/**
 * @file
 * `cp.async` and `ldmatrix`, which bring tiles to the Tensor Cores. The page of day18/challenges/02
 * explains them. They need compute capability 8.0.
 */
#ifndef KERNELS_ASYNC_TILES_CUH
#define KERNELS_ASYNC_TILES_CUH

#include <cuda_fp16.h>

// These read or write memory, so the compiler must neither drop them nor move them past a barrier.
#if __CUDA_ARCH__ >= 800
#define IN_ORDER(...) asm volatile(__VA_ARGS__ : "memory")
#else
#define IN_ORDER(...) __trap()
#endif

/** PTX addresses shared memory by an offset of 32 bits. */
static inline __device__ unsigned shared_address(const void *pointer)
{
    return (unsigned)__cvta_generic_to_shared(pointer);
}

/**
 * Starts to copy 16 bytes from global to shared memory. Both addresses must be multiples of 16.
 * If `is_inside` is false, the 16 bytes are set to zero, and nothing is read.
 */
static inline __device__ void start_copy(void *to, const void *from, bool is_inside)
{
    IN_ORDER("cp.async.cg.shared.global [%0], [%1], 16, %2;"
             :
             : "r"(shared_address(to)), "l"(from), "r"(is_inside ? 16 : 0));
}

/** Makes one batch of this thread's copies since its last batch. A batch may be empty. */
static inline __device__ void end_batch(void)
{
    IN_ORDER("cp.async.commit_group;" : :);
}

/** Waits until all of this thread's batches have arrived, except for the `Newest` last ones. */
template <int Newest> static __device__ void wait_for_all_but(void)
{
    IN_ORDER("cp.async.wait_group %0;" : : "n"(Newest));
}

/**
 * The whole warp loads four matrices of 8 x 8 elements of 16 bits from shared memory. Lane 8m + r
 * gives the address of row r of matrix m, which is 16 aligned bytes. In `to[m]`, member t of group
 * g gets the elements 2t and 2t + 1 of row g of matrix m.
 */
template <class Pair> static __device__ void load_matrices(Pair to[4], const void *row)
{
    unsigned word[4] = {};

    IN_ORDER("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
             : "=r"(word[0]), "=r"(word[1]), "=r"(word[2]), "=r"(word[3])
             : "r"(shared_address(row)));
    for (int m = 0; m < 4; m++)
        to[m] = *(const Pair *)&word[m];
}

#endif
