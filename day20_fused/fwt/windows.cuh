/**
 * @file
 * Day 20's `fwt` track: which thread holds which element of a tile.
 *
 * A thread holds 16 float4 of a tile. It owns the two index bits inside a float4, and a *window* of
 * four more, which number its slots. Its own number fills the rest. Counted in float4:
 *
 *     tile index = | thread, high part | window: the slot | thread, low part |
 *
 * In a *round* it runs the stages of those bits. An exchange then moves the window.
 */
#ifndef WINDOWS_CUH
#define WINDOWS_CUH

#include "kernels/butterflies.cuh"
#include "tracks/fwt_track.h"

enum { WINDOW_BITS = 4, SLOTS = 1 << WINDOW_BITS };

/** The tile that every card can hold: 2^12 float4, which is 2^14 floats and 64 KiB. */
enum {
    TILE_BITS = 12,
    TILE_BYTES = sizeof(float4) << TILE_BITS,
    THREADS = 1 << (TILE_BITS - WINDOW_BITS)
};

/** The tile index of a thread's slot, while the window starts at bit `window`. */
static inline __device__ unsigned index_of(unsigned thread, int window, int slot)
{
    const unsigned high_part = thread >> window, low_part = thread % (1u << window);

    return (high_part << (window + WINDOW_BITS)) + low_part + (slot << window);
}

/** Day 16's XOR, for lanes that are a whole window apart. Eight float4 cover the banks once. */
static inline __device__ unsigned swizzle(unsigned index)
{
    return index ^ ((index >> WINDOW_BITS) % 8);
}

extern __shared__ float4 tile[];

/**
 * This is &tile[swizzle(index_of(threadIdx.x, window, slot))], arranged so that the thread's part
 * is worked out once, and most of the slot's part is a constant that the instruction can add.
 */
static inline __device__ float4 *place_of(int window, int slot)
{
    const unsigned of_thread = swizzle(index_of(threadIdx.x, window, 0));
    const unsigned of_slot = swizzle(slot << window);

    return &tile[(of_thread ^ (of_slot % 8)) + (of_slot / 8) * 8];
}

/** A block gets more than 48 KiB only if it asks. */
template <class Kernel> static void allow_tile(Kernel kernel)
{
    CUDA_CHECK(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, TILE_BYTES));
}

static inline __host__ __device__ size_t float4_count(const fwt_job &job)
{
    return job.batch << (job.n - 2);
}

#endif
