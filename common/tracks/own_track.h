/**
 * @file
 * The short form of a problem, for one or two inputs and an output that all have one type.
 *
 * docs/problems.md describes such a folder, and teaching/histogram/ is one.
 */
#ifndef TRACKS_OWN_TRACK_H
#define TRACKS_OWN_TRACK_H

#include "step/cuda_check.h"
#include "step/step.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The arguments of a step. The arrays are in the device's memory, and have one type of element. */
typedef struct {
    const void *input, *second_input; /**< Must be left as they are. */
    void *output;                     /**< Holds rubbish at the start. */
    size_t size[3]; /**< As many as the problem has dimensions. Each is at least 1. */
} own_job;

/** What a step says about itself. Only `title` and `run` are needed; keep the fields in order. */
typedef struct {
    const char *title;
    void (*run)(own_job job);
    processor runs_on;
    step_need needs;
    step_tunable tunable;
} own_step;

extern struct track own_track;

/** Closes a step's file. Takes the fields of ::own_step. */
#define OWN_STEP(...) REGISTER_STEP(own_step, own_track, __VA_ARGS__)

/** How many elements each array has. */
typedef struct {
    size_t input, second_input, output;
    size_t terms; /**< The most inputs, or products of two, that add up to one output. */
} own_counts;

/**
 * A problem, as its `reference.c` defines it. The jobs that these get have their arrays on the
 * host.
 */
typedef struct {
    element_type
        type; /**< Such as `FLOAT32`, `FLOAT64` or `INT32`. The arrays must be used as that. */
    int dimensions;
    own_counts (*counts)(const size_t *size);
    /** Gives every element of the right output. They start as zeros. */
    void (*compute)(own_job job, double *expected);
    /** Changes the random values of input 0 or 1, where they do not suit. May be NULL. */
    void (*adapt_input)(void *input, size_t count, int which);
} own_reference;

extern const own_reference reference;

#ifdef __cplusplus
}
#endif

#endif
