/**
 * @file
 * A linear layer of a neural network, with its bias and its activation:
 *
 *     y[r][o] = gelu(bias[o] + the sum over i of x[r][i] * weights[o][i])
 *     gelu(s) = s / 2 * (1 + erf(s / sqrt(2)))
 *
 * The sums need float32. This usual approximation of gelu() is accepted too:
 *
 *     s / 2 * (1 + tanh(0.7978846 * (s + 0.044715 * s * s * s)))
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

#ifdef __cplusplus
#include <cuda_fp16.h>
#endif

/**
 * The arrays are in the device's memory, and each starts at a multiple of 256 bytes. Every input
 * is from -16 to 16. Every right output fits in a float16, but a sum, whole or partial,
 * may not.
 */
struct problem_job {
    const __half *x;       /**< `rows` by `inputs`, one row after the other. */
    const __half *weights; /**< `outputs` by `inputs`: one row for each output. */
    const __half *bias;    /**< One for each output. */
    __half *y;             /**< Gets `rows` by `outputs`, one row after the other. */
    /** For your own use: 4 bytes for each element of `y`, and 1 MiB more. */
    void *workspace;
    int rows;    /**< From 1 to 32768. */
    int outputs; /**< From 8 to 32768, and a multiple of 8. */
    int inputs;  /**< From 8 to 16384, and a multiple of 8. */
};

#endif
