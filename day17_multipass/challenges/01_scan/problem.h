/**
 * @file
 * Scan: for each element of an array, find the sum of that element and all elements before it.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

/** The arrays are in the device's memory, and each starts at a multiple of 256 bytes. */
struct problem_job {
    const unsigned *values; /**< `count` numbers, each from 0 to 2^32 - 1. */
    /** Gets `count` numbers: `sums[i]` is `values[0] + ... + values[i]`, modulo 2^32. */
    unsigned *sums;
    /** For your own use: `8 * count + 65536` bytes, which hold rubbish at the start of a call. */
    void *workspace;
    int count; /**< From 1 to 2^30. */
};

#endif
