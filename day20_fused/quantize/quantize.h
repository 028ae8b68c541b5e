/**
 * @file
 * The `quantize` track: transform a batch of vectors of 128 floats, and store each as INT8.
 *
 * With y = H x / sqrt(128), and amax the largest |y[i]| of a vector, its scale is amax / 127 and
 * its values are y[i] / scale, rounded to the nearest whole number, with ties to the even one. A
 * vector of zeros has the scale 0 and the values 0. The input is finite, and no other vector is so
 * small that 1 / scale overflows.
 */
#ifndef QUANTIZE_H
#define QUANTIZE_H

#include "step/cuda_check.h"
#include "step/step.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { VECTOR_BITS = 7, VECTOR_LENGTH = 1 << VECTOR_BITS, LARGEST_VALUE = 127 };

/** 1 / sqrt(VECTOR_LENGTH). With this factor, the transform keeps a vector's sum of squares. */
#define ORTHONORMAL 0.08838834764831845f

/** The arguments of every step. */
typedef struct {
    const float *x; /**< `batch` vectors, one after another. Must be left as it is. */
    int8_t *values; /**< One for each element of `x`. */
    float *scales;  /**< One for each vector. */
    size_t batch;
    float *workspace; /**< As large as `x`. A step need not use it. */
} quantize_job;

/** What a step says about itself. Only `title` and `run` are needed; keep the fields in order. */
typedef struct {
    const char *title;
    void (*run)(quantize_job job);
    processor runs_on;
    step_need needs;
    step_tunable tunable;
} quantize_step;

extern const struct track quantize_track;

/** Closes a step's file. Takes the fields of ::quantize_step. */
#define QUANTIZE_STEP(...) REGISTER_STEP(quantize_step, quantize_track, __VA_ARGS__)

#ifdef __cplusplus
}
#endif

#endif
