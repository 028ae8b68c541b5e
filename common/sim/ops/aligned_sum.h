/**
 * @file
 * The sums of products that an H100's Tensor Core makes with fewer bits than a float has.
 *
 * The products are exact. All terms are lined up at the largest exponent, and what falls too far
 * below it is cut off: more than 25 bits for halves, and more than 13 for floats of 8 bits. The
 * rest is added exactly. That sum is then rounded to a half, or cut off after 13 bits again.
 */
#ifndef SIM_OPS_ALIGNED_SUM_H
#define SIM_OPS_ALIGNED_SUM_H

#include "sim/ptx/type.h"

/** The kinds of the two factors, and of the sum. */
typedef struct {
    type_kind a, b, sum;
} product_kinds;

/** `c` plus the `count` products of `a[k]` and `b[k * b_stride]`. */
double aligned_sum(const double *a, const double *b, int b_stride, int count, double c,
                   product_kinds kinds);

#endif
