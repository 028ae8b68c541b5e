/**
 * @file
 * The `hopper` track: C = A B in bfloat16, with sums in float32. A is m x k, and B is k x n.
 *
 * A and C are stored row after row, but B column after column, as a neural network keeps its
 * weights. The terms of a sum are then neighbours in both inputs: C[i][j] is the sum over p of
 * `a[i * input_pitch + p] * b[j * input_pitch + p]`. No side is longer than 2^20.
 */
#ifndef HOPPER_H
#define HOPPER_H

#include "step/cuda_check.h"
#include "step/step.h"

#include <stdint.h>

#ifdef __cplusplus
#include <cuda_bf16.h>
typedef __nv_bfloat16 bfloat16;
extern "C" {
#else
typedef uint16_t bfloat16; // The upper half of a float32's bits.
#endif

/** A piece is the 8 elements in 16 bytes. */
enum { PIECE = 8 };

/**
 * The arguments of every step. Both pitches are whole pieces. The padding is zeros in A and B, and
 * in C it is room that the step may write to.
 */
typedef struct {
    const bfloat16 *a, *b; /**< Must be left as they are. */
    bfloat16 *c;           /**< Holds rubbish at the start. */
    unsigned m, n, k;
    size_t input_pitch;  /**< From one row of A, or one column of B, to the next. */
    size_t output_pitch; /**< From one row of C to the next. */
} hopper_job;

/** What a step says about itself. Only `title` and `run` are needed; keep the fields in order. */
typedef struct {
    const char *title;
    void (*run)(hopper_job job);
    processor runs_on;
    step_need needs;
    step_tunable tunable;
} hopper_step;

extern const struct track hopper_track;

/** Closes a step's file. Takes the fields of ::hopper_step. */
#define HOPPER_STEP(...) REGISTER_STEP(hopper_step, hopper_track, __VA_ARGS__)

#ifdef __cplusplus
}
#endif

#endif
