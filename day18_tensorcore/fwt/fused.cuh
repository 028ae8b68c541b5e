/**
 * @file
 * For the steps in which one block keeps one vector in shared memory through all factors.
 *
 * A factor is 4 bits, and its matrix is the A of an MMA, which each lane works out for itself.
 * The steps differ in one function, multiply().
 */
#ifndef FUSED_CUH
#define FUSED_CUH

#include "hadamard.cuh"

struct factor {
    unsigned stages; /**< Of its 4 bits, those that are still to do. */
    int done;        /**< How many stages came before it. */
};

/**
 * Replaces a warp's 16 x 8 matrix B by H B. Value q of a lane is B[term(q)][g] on the way in, and
 * d[q] of the product on the way out. Each step defines this.
 */
template <class T> static __device__ void multiply(T v[4], factor f, const fwt_job &job);

/** This lane's quarter of the 16 terms. */
static inline __device__ unsigned term(int q)
{
    return q / 2 * 8 + 2 * lane_member() + q % 2;
}

/** The entry of H that meets value q, in row g or in row g + 8. */
static inline __device__ int my_entry(int half, int q, factor f)
{
    return hadamard_entry(lane_group() + 8 * half, term(q), f.stages);
}

/**
 * Where piece p of quad i lies. The XOR spreads a factor's 16 rows over the banks, and the pieces
 * of a quad of wide integers lie apart so that eight lanes still touch 128 adjacent bytes.
 */
template <class T> static __device__ void *place_of(unsigned i, unsigned p)
{
    extern __shared__ __align__(16) char tile[];
    const unsigned swizzled = i ^ (i >> 6 ^ i >> 10) % 8;

    return tile + swizzled / 8 * 8 * sizeof(quad<T>) + (8 * p + swizzled % 8) * alignof(quad<T>);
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

/**
 * The low 8 bits, as H X H for a 16 x 16 matrix X. A product comes out in the lanes where its
 * transpose would go in, so the same code run twice does rows, then columns, and ends upright.
 */
template <class T> static __device__ void first_two_factors(unsigned group, const fwt_job &job)
{
    const unsigned i = 64 * group + threadIdx.x % 32;
    quad<T> upper = get<T>(i), lower = get<T>(i + 32);

#pragma unroll
    for (int done = 0; done < 8; done += 4) {
        multiply(upper.v, {15, done}, job);
        multiply(lower.v, {15, done}, job);

        const quad<T> rows_8_up = {upper.v[2], upper.v[3], lower.v[2], lower.v[3]};
        upper = {upper.v[0], upper.v[1], lower.v[0], lower.v[1]};
        lower = rows_8_up;
    }
    put(i, upper);
    put(i + 32, lower);
}

/** Four higher bits: a warp takes 16 rows of 8 quads, as four matrices that are interleaved. */
template <class T> static __device__ void next_factor(unsigned group, int done, const fwt_job &job)
{
    const int first = min(done, job.n - 4), pitch_bits = first - 2;
    const unsigned left = 8 * group % (1u << pitch_bits), corner = 16 * (8 * group - left) + left;
    const unsigned g = lane_group(), t = lane_member();
    quad<T> quads[4];

    for (int q = 0; q < 4; q++)
        quads[q] = get<T>(corner + (term(q) << pitch_bits) + g);
#pragma unroll
    for (int e = 0; e < 4; e++) {
        T v[4] = {quads[0].v[e], quads[1].v[e], quads[2].v[e], quads[3].v[e]};

        multiply(v, {15u << (done - first) & 15, done}, job);
        for (int q = 0; q < 4; q++)
            quads[q].v[e] = v[q];
    }
    __syncwarp(); // Lanes write where others have read.
    for (int q = 0; q < 4; q++)
        put(corner + ((g + q / 2 * 8) << pitch_bits) + 2 * t + q % 2, quads[q]);
}

/** Transforms what put() has left in shared memory, for get() to fetch. */
template <class T> static __device__ void transform_tile(const fwt_job &job)
{
    const unsigned warp = threadIdx.x / 32, warps = blockDim.x / 32;

    __syncthreads();
    for (unsigned group = warp; group < 1u << (job.n - 8); group += warps)
        first_two_factors<T>(group, job);
    __syncthreads();
#pragma unroll
    for (int done = 8; done < 16; done += 4) { // No block holds more.
        if (done >= job.n)
            break;
        for (unsigned group = warp; group < 1u << (job.n - 9); group += warps)
            next_factor<T>(group, done, job);
        __syncthreads();
    }
}

enum { MOST_THREADS = 512 };

/** A thread's share of the quads of a vector. Eight loads are under way at once. */
#define FOR_MY_QUADS(i, n)                                                                         \
    _Pragma("unroll 8") for (unsigned turns = 1u << ((n)-1) >> __ffs(blockDim.x), i = threadIdx.x; \
                             turns > 0; turns--, i += blockDim.x)

/** The block's own vector in an array. */
template <class T> static __device__ quad<T> *my_vector(const void *array, int n)
{
    return (quad<T> *)array + ((size_t)blockIdx.x << (n - 2));
}

static inline void launch_fused(void (*kernel)(fwt_job), fwt_job job, size_t element_bytes)
{
    const int bytes = element_bytes << job.n;

    CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    kernel<<<job.batch, min(max(1 << (job.n - 5), 32), MOST_THREADS), bytes>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

/** The limit of a step whose tile has elements of that size. */
static inline const char *fits_one_block(int n, size_t element_bytes)
{
    int limit;

    CUDA_CHECK(cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
    return element_bytes << n > (size_t)limit ? "the vector is more than a block's shared memory"
                                              : fills_fragments(n);
}

/** The same, if they are the array's own elements. */
static inline const char *array_fits_one_block(fwt_job job)
{
    return fits_one_block(job.n, bytes_of(job.type));
}

#endif
