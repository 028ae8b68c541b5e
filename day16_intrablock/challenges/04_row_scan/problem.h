/**
 * @file
 * Row scan: replace each element of a matrix by the sum of its row up to and including itself.
 *
 *     y[r][c] = x[r][0] + x[r][1] + ... + x[r][c]
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

/**
 * The arrays are in the device's memory, and each starts at a multiple of 256 bytes. A matrix is
 * stored one row after the other with no gaps, so its later rows need not be aligned.
 */
struct problem_job {
    const int *x; /**< `rows` by `columns` integers from -30000 to 30000, so no sum overflows. */
    int *y;       /**< Gets `rows` by `columns` sums. */
    /** For your own use: 2^20 + `rows` * (`columns` + 16) bytes, which start as rubbish. */
    void *workspace;
    int rows;    /**< From 1 to 2^18. */
    int columns; /**< Any number from 1 to 65536. */
};

#endif
