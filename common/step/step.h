/**
 * @file
 * A step, and how its file makes it known to the day's program.
 */
#ifndef STEP_STEP_H
#define STEP_STEP_H

#include "step/element.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h> // So that any step can call printf, in a kernel too.

#ifdef __cplusplus
extern "C" {
#endif

struct track;

/** Whose memory a step's pointers point into, and whose clock times it. */
typedef enum { ON_GPU, ON_CPU } processor;

/** A number in a step that `--tune` sweeps. */
typedef struct {
    const char *name; /**< NULL if the step has none. */
    int least, usual, most;
    /** Takes the place of `usual`, if that depends on the problem. */
    int (*usual_for)(size_t size, element_type type);
} step_tunable;

/** Hardware that older cards lack. */
typedef struct {
    int arch; /**< The first compute capability that has it, such as 80. */
    const char *feature;
    bool is_gone_later; /**< Newer cards lack it too. */
} step_need;

/** Whether code that is built for the compute capability `arch` can use that hardware. */
static inline bool need_is_met(step_need need, int arch)
{
    return need.is_gone_later ? arch == need.arch : arch >= need.arch;
}

typedef struct {
    const char *id; /**< Such as `day15/fwt/04`. */
    const char *title;
    processor runs_on;
    step_tunable tunable;
    const struct track *track;
    const void *details; /**< The track's own description: an ::fwt_step, a ::gemm_step. */
    step_need needs;
    const char *file; /**< The step's source file. */
} step;

/**
 * Adds a step to the program before `main` starts. Each track wraps this in a macro of its own.
 * The build derives `STEP_ID` from the file's path.
 */
#define REGISTER_STEP(type, its_track, ...)                                            \
    __attribute__((constructor)) static void register_this_step(void)                  \
    {                                                                                  \
        static const type details = {__VA_ARGS__};                                     \
        const step s = {STEP_ID,      details.title, details.runs_on, details.tunable, \
                        &(its_track), &details,      details.needs,   __FILE__};       \
        step_register(&s);                                                             \
    }

void step_register(const step *s);

/** The program's steps, in the order in which they are taught. */
const step *step_list(size_t *count);

/** How many blocks of `block_size` cover `count` items. */
static inline unsigned blocks_for(size_t count, unsigned block_size)
{
    return (unsigned)((count + block_size - 1) / block_size);
}

#ifdef __cplusplus
}
#endif

#endif
