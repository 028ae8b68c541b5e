/**
 * @file
 * The `diagnose` track: day 16's kernel at N = 12, healthy and then with one ailment at a time.
 */
#ifndef PATIENT_CUH
#define PATIENT_CUH

#include "kernels/block_fwt.cuh"

enum { N = 12, CHUNKS = 16, THREADS = (1 << N) / 4 / CHUNKS, TILE_BYTES = sizeof(float) << N };

static inline const char *only_one_length(int n)
{
    return n != N ? "this track compares kernels at N = 12" : NULL;
}

#endif
