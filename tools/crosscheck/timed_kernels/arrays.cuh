/**
 * @file
 * The arrays that cases work on. A seed gives the same values on the host and on the device.
 */
#ifndef ORDINARY_ARRAYS_CUH
#define ORDINARY_ARRAYS_CUH

#include "ordinary.h"

#include <vector>

/** Depends on its arguments alone, so threads can draw values in any order. */
__host__ __device__ static inline unsigned random_bits(unsigned seed, size_t index)
{
    unsigned x = (unsigned)index + seed * 0x9e3779b9u;
    x = (x ^ (x >> 16)) * 0x85ebca6bu;
    x = (x ^ (x >> 13)) * 0xc2b2ae35u;
    return x ^ (x >> 16);
}

/** Maps random bits to [0, 1). It keeps 24 of them, since more could round up to 1. */
__host__ __device__ static inline float unit_float(unsigned bits)
{
    return (bits >> 8) * (1.0f / (1 << 24));
}

template <typename T>
static __global__ void fill_reals(T *out, size_t n, unsigned seed, float low, float high)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = (T)(low + (high - low) * unit_float(random_bits(seed, i)));
}

template <typename T>
static __global__ void fill_integers(T *out, size_t n, unsigned seed, unsigned bound)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = (T)(random_bits(seed, i) % bound);
}

template <typename T> static T *allocate(size_t n)
{
    return (T *)case_allocate(n * sizeof(T));
}

template <typename T> static T *zeros(size_t n)
{
    T *array = allocate<T>(n);
    CUDA_CHECK(cudaMemset(array, 0, n * sizeof(T)));
    return array;
}

template <typename T = float>
static T *random_reals(size_t n, unsigned seed, float low = -1.0f, float high = 1.0f)
{
    T *array = allocate<T>(n);
    fill_reals<<<blocks_for(n, 256), 256>>>(array, n, seed, low, high);
    CUDA_CHECK(cudaGetLastError());
    return array;
}

/** The values lie in [0, `bound`). */
template <typename T = int> static T *random_integers(size_t n, unsigned seed, unsigned bound)
{
    T *array = allocate<T>(n);
    fill_integers<<<blocks_for(n, 256), 256>>>(array, n, seed, bound);
    CUDA_CHECK(cudaGetLastError());
    return array;
}

template <typename T> static T *upload(const std::vector<T> &values)
{
    T *array = allocate<T>(values.size());
    CUDA_CHECK(cudaMemcpy(array, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return array;
}

/** Sattolo's shuffle of 0 to n - 1. It makes a single cycle, so no walk along it is short. */
static inline int *random_cycle(int n, unsigned seed)
{
    std::vector<int> next(n);
    for (int i = 1; i < n; i++) {
        int j = random_bits(seed, i) % i;
        next[i] = next[j];
        next[j] = i;
    }
    return upload(next);
}

/** Covers an image or a matrix with tiles, a block for each. */
static inline dim3 grid_for(int width, int height, dim3 tile)
{
    return dim3(blocks_for(width, tile.x), blocks_for(height, tile.y));
}

#endif
