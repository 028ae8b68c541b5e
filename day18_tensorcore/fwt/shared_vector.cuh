/**
 * @file
 * For the steps in which one block keeps one vector in shared memory: its place there, and the
 * launch.
 *
 * The vector is counted in quads. put() leaves quad i in shared memory and get() fetches it. Both
 * go through a swizzle, which a step need not know about.
 */
#ifndef SHARED_VECTOR_CUH
#define SHARED_VECTOR_CUH

#include "hadamard.cuh"

/**
 * Where piece p of quad i lies. The XOR spreads a factor's 16 rows over the banks, and the pieces
 * of a quad of wide integers lie apart so that eight lanes still touch 128 adjacent bytes.
 */
template <class T> static __device__ void *place_of(unsigned i, unsigned p)
{
    extern __shared__ __align__(16) char tile[];
    const unsigned GROUP = 8; // The quads that are served together.
    // The rows of the third factor are 2^6 quads apart, and those of the fourth 2^10.
    const unsigned swizzled = i ^ (((i >> 6) ^ (i >> 10)) % GROUP);
    const unsigned group = swizzled / GROUP, in_group = swizzled % GROUP;

    return tile + group * GROUP * sizeof(quad<T>) + (p * GROUP + in_group) * alignof(quad<T>);
}

/** Piece p of a quad of wide integers is word p of each, so unused high words need not move. */
template <class T> struct __align__(alignof(quad<T>)) piece
{
    enum { WORDS = alignof(quad<T>) / 4, COUNT = sizeof(quad<T>) / alignof(quad<T>) };
    unsigned words[WORDS];
};

template <class T> static __device__ quad<T> get(unsigned i)
{
    unsigned words[sizeof(quad<T>) / 4];
    quad<T> q;

    for (int p = 0; p < piece<T>::COUNT; p++) {
        const piece<T> one = *(piece<T> *)place_of<T>(i, p);

        for (int w = 0; w < one.WORDS; w++)
            words[w * one.COUNT + p] = one.words[w];
    }
    memcpy((void *)&q, words, sizeof q);
    return q;
}

template <class T> static __device__ void put(unsigned i, quad<T> q)
{
    unsigned words[sizeof(quad<T>) / 4];

    memcpy(words, &q, sizeof q);
    for (int p = 0; p < piece<T>::COUNT; p++) {
        piece<T> one;

        for (int w = 0; w < one.WORDS; w++)
            one.words[w] = words[w * one.COUNT + p];
        *(piece<T> *)place_of<T>(i, p) = one;
    }
}

enum { MAX_FUSED_THREADS = 512 };

/** A vector's quads, over the block's threads. Those are a power of two, so a shift divides. */
static inline __device__ unsigned quads_per_thread(int n)
{
    // __ffs counts bits from 1, so this is 2^(n - 1) over twice the threads.
    return (1u << (n - 1)) >> __ffs(blockDim.x);
}

/** The block's own vector in an array. */
template <class T> static __device__ quad<T> *my_vector(const void *array, int n)
{
    return (quad<T> *)array + ((size_t)blockIdx.x << (n - 2));
}

static inline void launch_fused(void (*kernel)(fwt_job), fwt_job job, size_t element_bytes)
{
    const int bytes = element_bytes << job.n;
    const int threads = min(max((1 << job.n) / 32, 32), MAX_FUSED_THREADS); // For 32 elements each.

    CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    kernel<<<job.batch, threads, bytes>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

/** The limit of a step whose tile has elements of that size. */
static inline const char *fits_one_block(int n, size_t element_bytes)
{
    int limit;

    CUDA_CHECK(cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
    return (element_bytes << n) > (size_t)limit ? "the vector is more than a block's shared memory"
                                                : fills_fragments(n);
}

/** The same, if they are the array's own elements. */
static inline const char *array_fits_one_block(fwt_job job)
{
    return fits_one_block(job.n, bytes_of(job.type));
}

#endif
