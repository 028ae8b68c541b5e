/**
 * @file
 * A sparse matrix times a vector: y = A x, where A is stored as compressed sparse rows (CSR).
 *
 * Row r of A has the nonzeros k from `row_start[r]` up to, but not including, `row_start[r + 1]`.
 * y[r] is the sum of the terms `value[k] * x[column[k]]` over those k, and 0 if the row is empty.
 * It may be off by 2e-6 times the sum of the magnitudes of its terms. In a row of more than 32
 * nonzeros the terms have random signs, so rounding errors do not pile up.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

/** All arrays are in the device's memory, are aligned to 16 bytes, and do not overlap. */
struct problem_job {
    /** `rows + 1` numbers that never fall. The first is 0, and the last is `nonzeros`. */
    const int *row_start;
    /** For each nonzero, a number below `columns`. Those of a row are in any order, and may repeat.
     */
    const int *column;
    const float *value; /**< For each nonzero, a value from -1 to 1. */
    const float *x;     /**< `columns` values, each from -1 to 1. */
    float *y;           /**< Gets `rows` values. It holds rubbish at the start. */
    /** `8 * rows + 4 * nonzeros + 65536` bytes for your own use. They hold rubbish at the start. */
    void *workspace;
    int rows, columns; /**< Each from 1 to 2^28. */
    int nonzeros;      /**< From 1 to 2^30. */
};

#endif
