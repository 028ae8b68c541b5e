/**
 * @file
 * Day 16's `fwt` track: one block transforms one vector.
 */
#ifndef ONE_BLOCK_H
#define ONE_BLOCK_H

#include "kernels/butterflies.cuh"
#include "tracks/fwt_track.h"

/** The limit of a step that keeps the vector in the shared memory that a block gets unasked. */
static inline const char *fits_48_kib(int n)
{
    return n > 13 ? "from N = 14 on, a vector is more than a block's 48 KiB of shared memory"
                  : NULL;
}

/** The same, for a step that moves float4. */
static inline const char *float4_and_48_kib(int n)
{
    return n < 2 ? needs_float4(n) : fits_48_kib(n);
}

#endif
