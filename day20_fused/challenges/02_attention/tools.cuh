/**
 * @file
 * Day 18's float16 MMA, `ldmatrix` and `cp.async`, under the names that they have there, and the
 * two new tools that the challenge's page explains. They need compute capability 8.0.
 */
#ifndef TOOLS_CUH
#define TOOLS_CUH

#include <cuda_fp16.h>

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
    ON_AMPERE("cp.async.cg.shared.global [%0], [%1], 16, %2;"
              :
              : "r"(shared_address(to)), "l"(from), "r"(is_inside ? 16 : 0)
              : "memory");
}

/** Makes one batch of the copies that this thread has started since the last batch. */
static inline __device__ void end_batch(void)
{
    ON_AMPERE("cp.async.commit_group;" : : : "memory");
}

/** Waits until all of this thread's batches have arrived, except for the `Newest` last ones. */
template <int Newest> static __device__ void wait_for_all_but(void)
{
    ON_AMPERE("cp.async.wait_group %0;" : : "n"(Newest) : "memory");
}

/**
 * The whole warp loads four matrices of 8 x 8 float16 from shared memory. Lane 8m + r gives the
 * address of row r of matrix m, which is 16 aligned bytes. In `to[m]`, member t of group g gets the
 * elements 2t and 2t + 1 of row g of matrix m.
 */
static inline __device__ void load_matrices(__half2 to[4], const void *row)
{
    unsigned word[4] = {};

    ON_AMPERE("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
              : "=r"(word[0]), "=r"(word[1]), "=r"(word[2]), "=r"(word[3])
              : "r"(shared_address(row))
              : "memory");
    for (int m = 0; m < 4; m++)
        to[m] = *(const __half2 *)&word[m];
}

/** The same, but member t of group g gets element g of the rows 2t and 2t + 1 of matrix m. */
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
