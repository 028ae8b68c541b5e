/**
 * @file
 * What an answer to a problem needs. Each problem's `problem.h` includes this.
 *
 * A *problem* is a folder that states a task and leaves the design open: one of the course's
 * challenges, or an instructor's own exercise. docs/problems.md describes such a folder.
 */
#ifndef PROBLEM_STEP_H
#define PROBLEM_STEP_H

#include "step/cuda_check.h"
#include "step/step.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The arguments of one call. The problem's `problem.h` gives the fields. */
typedef struct problem_job problem_job;

/** What an answer says about itself. Only `title` and `run` are needed. Keep the fields in order.
 */
typedef struct {
    const char *title;
    void (*run)(problem_job job); /**< Runs on the host, and launches the kernels. */
    processor runs_on;
    step_need needs;
    step_tunable tunable;
} problem_step;

extern struct track problem_track;

/** Closes an answer's file. Takes the fields of ::problem_step. */
#define PROBLEM_STEP(...) REGISTER_STEP(problem_step, problem_track, __VA_ARGS__)

/** Closes a problem's `baseline.cu`, whose `run` calls a library that answers are timed against. */
#define PROBLEM_BASELINE(...) extern "C" const problem_step problem_baseline = {__VA_ARGS__};

#ifdef __cplusplus
}
#else
// CUDA's 16-bit floats are C++ classes. A reference, which is C, sees only their bits.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
typedef struct {
    uint16_t bits;
} __half;

typedef struct {
    uint16_t bits;
} __nv_bfloat16;
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#endif

#endif
