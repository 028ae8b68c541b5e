/**
 * @file
 * For the steps that give each job a launch of its own.
 *
 * The whole array is read as rows of 64. A product transforms the low 4 to 6 bits of every index,
 * and a transpose then moves those bits to the top of the vector's index, which brings the next
 * ones down. After the last factor every bit is back in its place.
 */
#ifndef UNFUSED_CUH
#define UNFUSED_CUH

#include "hadamard.cuh"
#include "timing/phases.h"

enum { ROW_BITS = 6, ROW = 1 << ROW_BITS };

/** The next factor, when `done` of n bits are done. Even shares keep each at 4 bits or more. */
static inline int factor_bits(int n, int done)
{
    return (n - done) / blocks_for(n - done, ROW_BITS);
}

static inline __host__ __device__ size_t count_of(const fwt_job &job)
{
    return job.batch << job.n;
}

/** Moves the low `bits` of the low n bits of an index to the top of those n. */
template <class Index> static __device__ Index rotate(Index i, int bits, int n)
{
    const Index low = i & (((Index)1 << n) - 1);

    return i - low + (low >> bits) + ((low & ((1u << bits) - 1)) << (n - bits));
}

enum { TURN_BITS = 11, TURN = 1 << TURN_BITS, TURN_THREADS = 256 };

/** Day 17's padded tile. It takes whole rows, and several matrices if they are small. */
template <class T>
static __global__ void turn_tile(const T *from, T *to, size_t count, int n, int bits)
{
    __shared__ T tile[TURN + TURN / 16];
    const size_t first = (size_t)blockIdx.x * TURN;
    const int tile_bits = min(n, TURN_BITS);

    for (unsigned pass = 0, i = threadIdx.x; pass < TURN / TURN_THREADS; pass++, i += TURN_THREADS)
        tile[i + (i >> bits)] = from[min(first + i, count - 1)];
    __syncthreads();
    for (unsigned pass = 0, j = threadIdx.x; pass < TURN / TURN_THREADS;
         pass++, j += TURN_THREADS) {
        const unsigned i = rotate(j, tile_bits - bits, tile_bits); // Down the tile's columns.

        if (first + i < count)
            to[rotate(first + i, bits, n)] = tile[i + (i >> bits)];
    }
}

/** Reads each vector as a matrix with rows of 2^bits, and transposes it. */
template <class T> static void transpose(const T *from, T *to, fwt_job job, int bits)
{
    const size_t count = count_of(job);

    phase(LAYOUT, 2 * count * sizeof(T));
    turn_tile<<<blocks_for(count, TURN), TURN_THREADS>>>(from, to, count, job.n, bits);
    CUDA_CHECK(cudaGetLastError());
}

#endif
