/**
 * @file
 * Causal attention: each token gets a weighted mean of the values of the tokens up to itself.
 *
 * Each head is a problem of its own. In one head, for token i and for each j from 0 to i:
 *
 *     score[j]  = (the dot product of queries[i] and keys[j]) / sqrt(head_size)
 *     weight[j] = exp(score[j]) / (exp(score[0]) + ... + exp(score[i]))
 *     out[i]    = weight[0] * values[0] + ... + weight[i] * values[i]
 *
 * The scores need float32. A weight may be rounded to float16. Sums in float32 are accurate enough
 * at every size, but sums in float16 only for short texts.
 */
#ifndef PROBLEM_H
#define PROBLEM_H

#include "problem/step.h"

#ifdef __cplusplus
#include <cuda_fp16.h>
#endif

/**
 * The arrays are in the device's memory, and each starts at a multiple of 256 bytes. All but the
 * workspace have a row of `head_size` numbers for each token of each head. The row of token i in
 * head h starts at element (h * tokens + i) * head_size.
 */
struct problem_job {
    const __half *queries; /**< From -128 to 128, and such that no score is beyond -1100 to 1100. */
    const __half *keys;    /**< The same holds for these. */
    const __half *values;  /**< From -1 to 1. */
    __half *out;           /**< Gets the weighted means. */
    void *workspace;       /**< For your own use: 8 bytes for each element of `out`. */
    int heads;             /**< From 1 to 256. */
    int tokens;            /**< From 1 to 65536. */
    int head_size;         /**< 64 or 128. */
};

#endif
