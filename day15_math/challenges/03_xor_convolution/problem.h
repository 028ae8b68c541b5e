/**
 * @file
 * The xor convolution of two vectors of 2^n whole numbers:
 *
 *     c[k] = the sum, over all i from 0 to 2^n - 1, of a[i] * b[i ^ k]
 *
 * The result must be exact.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

/**
 * All three arrays are in the device's memory, and each starts at an address that is a multiple of
 * 256. There is no workspace. You may allocate device memory, and must then free it.
 */
struct problem_job {
    /**
     * 2^n elements each, which must be left as they are. Every element is above -2^(31 - n) and
     * below 2^(31 - n).
     */
    const int32_t *a, *b;
    int64_t *c; /**< Gets 2^n elements. Holds rubbish at the start. */
    int n;      /**< From 1 to 26. */
};

#endif
