/**
 * @file
 * Step 03's way through the factors, for any type of element. Steps 07 and 08 build on it.
 *
 * 03_tf32_fused.cu has the same functions for float alone, and the lesson explains them there. A
 * step that includes this file defines multiply(), and calls transform_tile().
 */
#ifndef FUSED_CUH
#define FUSED_CUH

#include "shared_vector.cuh"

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
    return (q / 2) * 8 + 2 * lane_member() + q % 2;
}

/** The entry of H that meets value q, in row g or in row g + 8. */
static inline __device__ int my_entry(int half, int q, factor f)
{
    return hadamard_entry(lane_group() + 8 * half, term(q), f.stages);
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
    const unsigned left = (8 * group) % (1u << pitch_bits), corner = 16 * (8 * group - left) + left;
    const unsigned g = lane_group(), t = lane_member();
    quad<T> quads[4];

    for (int q = 0; q < 4; q++)
        quads[q] = get<T>(corner + (term(q) << pitch_bits) + g);
#pragma unroll
    for (int e = 0; e < 4; e++) {
        T v[4] = {quads[0].v[e], quads[1].v[e], quads[2].v[e], quads[3].v[e]};

        multiply(v, {(15u << (done - first)) & 15, done}, job);
        for (int q = 0; q < 4; q++)
            quads[q].v[e] = v[q];
    }
    __syncwarp(); // Lanes write where others have read.
    for (int q = 0; q < 4; q++)
        put(corner + ((g + (q / 2) * 8) << pitch_bits) + 2 * t + q % 2, quads[q]);
}

/** Transforms what put() has left in shared memory, for get() to fetch. */
template <class T> static __device__ void transform_tile(const fwt_job &job)
{
    const unsigned warp = threadIdx.x / 32, warps = blockDim.x / 32;

    __syncthreads();
    for (unsigned group = warp; group < (1u << (job.n - 8)); group += warps)
        first_two_factors<T>(group, job);
    __syncthreads();
#pragma unroll
    for (int done = 8; done < 16; done += 4) { // No block holds more.
        if (done >= job.n)
            break;
        for (unsigned group = warp; group < (1u << (job.n - 9)); group += warps)
            next_factor<T>(group, done, job);
        __syncthreads();
    }
}

#endif
