/**
 * @file
 * Arg max: find the largest of `count` floats, and the lowest index at which it occurs.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

/** The arrays are in the device's memory, and each starts at a multiple of 256 bytes. */
struct problem_job {
    const float *values; /**< `count` floats. They may be infinite, but none is NaN or -0. */
    float *largest;      /**< Gets one float: the largest of the values. */
    int *index;          /**< Gets one integer: the lowest index of a value that equals it. */
    void *workspace;     /**< For your own use: 2^20 + `count` bytes, which start as rubbish. */
    int count;           /**< From 1 to 2^28. */
};

#endif
