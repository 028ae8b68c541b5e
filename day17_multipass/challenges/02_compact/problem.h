/**
 * @file
 * Compact: keep the values that are greater than a threshold, in their order and without gaps.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

/** The arrays are in the device's memory, and each starts at a multiple of 256 bytes. */
struct problem_job {
    const float *values; /**< `count` finite floats. */
    /**
     * Has room for `count` floats. Its first `*kept_count` get the values that are greater than
     * `threshold`, in the order that they have in `values`. The others may end up as anything.
     */
    float *kept;
    int *kept_count; /**< Gets one integer: how many values were kept, from 0 to `count`. */
    /** For your own use: `16 * count + 65536` bytes, which hold rubbish at the start of a call. */
    void *workspace;
    int count;       /**< From 1 to 2^30. */
    float threshold; /**< Any finite float. A value that equals it is not kept. */
};

#endif
