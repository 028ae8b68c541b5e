/**
 * @file
 * How values are stored between two passes. Not for callers.
 *
 * The output array holds them, and float16 has too little range for that. Take 2^28 elements, two
 * passes of 14 stages, and the scale 2^-14. If the first pass scales by 2^-14, nothing can
 * overflow. But a random vector then shrinks by 2^7, and one of norm 1 loses seven bits to
 * underflow. If the first pass scales by 2^-7, a random vector keeps its size. But a run of equal
 * values grows by 2^7, and may overflow although the result would not.
 *
 * So a float16 pass takes the factor that keeps the size, and its output gets *headroom*: room for
 * values of up to 2^headroom times the type's largest. Above a threshold, the *knee*, each binade
 * of float16 stands for two, with one bit less of precision. power_of_two_kernels/headroom.cuh has
 * that coding.
 */
#ifndef FWT_INTERMEDIATE_H
#define FWT_INTERMEDIATE_H

#include "request.h"

typedef struct {
    double factor; /**< The part of the scale that has been applied so far: a power of two. */
    int headroom;
} intermediate;

/** How to store the array after `done` of the request's stages, with `left` more to come. */
intermediate fwt_intermediate(const request *r, int done, int left);

/** The headroom that holds any result of the request, before `post` has multiplied it. */
int fwt_headroom_before_post(const request *r);

/** The knee for this headroom, or 0 for an array with no headroom, which holds plain values. */
static inline float knee_of(int headroom)
{
    return headroom > 0 ? 0x1p15F / (float)(1 << headroom) : 0;
}

#endif
