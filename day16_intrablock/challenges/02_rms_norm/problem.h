/**
 * @file
 * RMS norm: divide each row of a matrix by its root mean square, and weight its columns.
 *
 *     y[r][c] = x[r][c] * weight[c] / sqrt(mean of the squares of row r of x + epsilon)
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

/**
 * The arrays are in the device's memory, and each starts at a multiple of 256 bytes. A matrix is
 * stored one row after the other with no gaps, so its later rows need not be aligned.
 */
struct problem_job {
    const float *x;      /**< `rows` by `columns` floats from -1000 to 1000. */
    const float *weight; /**< `columns` floats from -1 to 1. */
    float *y;            /**< Gets `rows` by `columns` floats. */
    void *workspace; /**< For your own use: 2^20 + 1024 * `rows` bytes, which start as rubbish. */
    int rows;        /**< From 1 to 2^18. */
    int columns;     /**< Any number from 1 to 8192. */
    float epsilon;   /**< From 1e-6 to 1e-3. */
};

#endif
