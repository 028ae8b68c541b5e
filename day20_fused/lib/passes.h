/**
 * @file
 * Where the library's C half meets its CUDA half. Not for callers.
 */
#ifndef FWT_PASSES_H
#define FWT_PASSES_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct CUstream_st;

/** Queues the passes that transform `batch` vectors of 2^n values. False if CUDA refused one. */
bool fwt_queue_passes(const float *x, float *y, int n, size_t batch, float scale,
                      struct CUstream_st *stream);

#ifdef __cplusplus
}
#endif

#endif
