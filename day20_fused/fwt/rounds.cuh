/**
 * @file
 * The round and the exchange of day20/fwt/01, for the steps from 03 on.
 *
 * That exercise asks you to write both, so do it before you read on.
 */
#ifndef ROUNDS_CUH
#define ROUNDS_CUH

#include "windows.cuh"

/**
 * `stages` has a 1 for each bit of the tile index whose stage is still to do. Runs those that are
 * in the window, and returns the others.
 */
static inline __device__ unsigned round_at(float4 *v, int window, unsigned stages)
{
#pragma unroll
    for (int distance = 1; distance < SLOTS; distance *= 2) {
        if (stages & (distance << window)) {
#pragma unroll
            for (int pair = 0; pair < SLOTS / 2; pair++) {
                const unsigned slot = lower_of_pair(pair, distance);
                butterfly(&v[slot], &v[slot + distance]);
            }
        }
    }
    return stages & ~((SLOTS - 1) << window);
}

/** Fills this thread's slots from the tile. */
static inline __device__ void take(float4 *v, int window)
{
    for (int slot = 0; slot < SLOTS; slot++)
        v[slot] = *place_of(window, slot);
}

/** Moves the window. A thread writes only where it has just read, so one barrier is enough. */
static inline __device__ void exchange(float4 *v, int from, int to)
{
    for (int slot = 0; slot < SLOTS; slot++)
        *place_of(from, slot) = v[slot];
    __syncthreads();
    take(v, to);
}

#endif
