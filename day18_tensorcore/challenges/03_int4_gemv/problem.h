/**
 * @file
 * A matrix of 4-bit weights times a vector:
 *
 *     y[r] = the sum over c of scales[r][c / GROUP] * (code[r][c] - 8) * x[c]
 *
 * where each code is a whole number from 0 to 15.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

#ifdef __cplusplus
#include <cuda_fp16.h>
#endif

/** So many neighbouring weights of a row share one scale. */
enum { GROUP = 128 };

/**
 * An output may be off by TOLERANCE * (|y[r]| + size), where size is the square root of the sum
 * over c of (scales[r][c / GROUP] * 8 * x[c])^2.
 */
#define TOLERANCE 5e-3

/** The arrays are in the device's memory, and each starts at a multiple of 256 bytes. */
struct problem_job {
    /**
     * `rows` by `columns / 8` words, one row after the other. The code of column c is in word
     * c / 8 of its row, in the four bits from bit 4 * (c % 8) up.
     */
    const uint32_t *codes;
    const __half *scales; /**< `rows` by `columns / GROUP`. Their sizes are from 1/64 to 1. */
    const __half *x;      /**< One for each column, from -16 to 16. */
    float *y;             /**< Gets one for each row. */
    /** For your own use: 16 bytes for each column, 4 for each scale, and 1 MiB more. */
    void *workspace;
    int rows;    /**< From 1 to 2^18. */
    int columns; /**< From 128 to 32768, and a multiple of `GROUP`. */
};

#endif
