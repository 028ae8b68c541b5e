/**
 * @file
 * Day 18's float16 MMA, `ldmatrix` and `cp.async`, under the names that they have there, and the
 * two new tools that the challenge's page explains. They need compute capability 8.0.
 */
#ifndef TOOLS_CUH
#define TOOLS_CUH

#include "kernels/async_tiles.cuh"

/** For an answer's `needs`. */
#define AMPERE_TENSOR_CORES                  \
    {                                        \
        80, "these Tensor Core instructions" \
    }

// The course skips such an answer on an older card, but it must still compile for one.
#if __CUDA_ARCH__ >= 800
#define ON_AMPERE(...) asm volatile(__VA_ARGS__)
#else
#define ON_AMPERE(...) __trap()
#endif

/** For an MMA, lane 4g + t is member t of group g. */
static inline __device__ unsigned lane_group(void)
{
    return (threadIdx.x % 32) / 4;
}

static inline __device__ unsigned lane_member(void)
{
    return threadIdx.x % 4;
}

static inline __device__ unsigned word_of(__half2 pair)
{
    return *(const unsigned *)&pair;
}

/** The whole warp: D += A B, where A is 16 x 16, B is 16 x 8, and D is 16 x 8. */
static inline __device__ void mma(float d[4], const __half2 a[4], const __half2 b[2])
{
    ON_AMPERE("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
              "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
              : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
              : "r"(word_of(a[0])), "r"(word_of(a[1])), "r"(word_of(a[2])), "r"(word_of(a[3])),
                "r"(word_of(b[0])), "r"(word_of(b[1])));
}

/** Like load_matrices(), but member t of group g gets element g of the rows 2t and 2t + 1 of matrix
 * m. */
static inline __device__ void load_transposed(__half2 to[4], const void *row)
{
    unsigned word[4] = {};

    ON_AMPERE("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
              : "=r"(word[0]), "=r"(word[1]), "=r"(word[2]), "=r"(word[3])
              : "r"(shared_address(row))
              : "memory");
    for (int m = 0; m < 4; m++)
        to[m] = *(const __half2 *)&word[m];
}

/** 2^x in one instruction. A result below 2^-126 becomes 0, which `exp2f` takes time to avoid. */
static inline __device__ float power_of_two(float x)
{
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

#endif
