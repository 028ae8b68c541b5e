/**
 * @file
 * The `model` track: y = scale * (A ⊗ H) x in bfloat16, at the lengths that language models have.
 *
 * A length is K times a power of two. A vector is K *parts*, one after another. H transforms each
 * part, and the K x K matrix A mixes the parts: part i of y is the sum of A[i][k] times part k.
 * Sums are float32, and only y is rounded.
 */
#ifndef MODEL_H
#define MODEL_H

#include "step/cuda_check.h"
#include "step/step.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The arguments of every step. The arrays hold bfloat16, and start at multiples of 16 bytes. */
typedef struct {
    const void *x;      /**< `batch` vectors, one after another. Must be left as it is. */
    void *y;            /**< As many. Holds rubbish at the start, and never overlaps `x`. */
    const void *matrix; /**< A, row by row. It has 1 and -1, and need not be symmetric. */
    unsigned order;     /**< K, which is four times an odd number. */
    unsigned length;
    size_t batch;
    float scale;
} model_job;

/** What a step says about itself. Only `title` and `run` are needed; keep the fields in order. */
typedef struct {
    const char *title;
    void (*run)(model_job job);
    processor runs_on;
    step_need needs;
    step_tunable tunable;
    /** Why the step cannot do this job, or NULL if it can. The job has no arrays yet. */
    const char *(*limit)(model_job job);
} model_step;

extern const struct track model_track;

/** Closes a step's file. Takes the fields of ::model_step. */
#define MODEL_STEP(...) REGISTER_STEP(model_step, model_track, __VA_ARGS__)

#ifdef __cplusplus
}
#endif

#endif
