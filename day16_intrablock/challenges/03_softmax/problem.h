/**
 * @file
 * Softmax: turn each row of scores into probabilities, which add up to 1.
 *
 *     y[r][c] = exp(x[r][c]) / (the sum of exp(x[r][k]) over all columns k)
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

/**
 * The arrays are in the device's memory, and each starts at a multiple of 256 bytes. A matrix is
 * stored one row after the other with no gaps, so its later rows need not be aligned.
 */
struct problem_job {
    /**
     * `rows` by `columns` scores. Each is from -500 to 500, or is minus infinity, whose exp is 0.
     * Every row has at least one finite score.
     */
    const float *x;
    float *y; /**< Gets `rows` by `columns` probabilities. */
    /** For your own use: 2^20 + `rows` * (`columns` + 16) bytes, which start as rubbish. */
    void *workspace;
    int rows;    /**< From 1 to 2^18. */
    int columns; /**< Any number from 1 to 65536. */
};

#endif
