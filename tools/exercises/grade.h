/**
 * @file
 * The result of grading one submission, and the record in which its program reports that result.
 */
#ifndef TOOLS_EXERCISES_GRADE_H
#define TOOLS_EXERCISES_GRADE_H

#include "exercises/exercise.h"
#include "host/fail.h"
#include "sim/public/block_order.h"
#include "verify/trial_case.h"

#include <stddef.h>
#include <string.h>

/** The outcome starts as zero, `CUT_SHORT`, so a program that ends early cannot pass. */
typedef enum {
    CUT_SHORT,
    MISSING,
    NOT_BUILT,
    OUT_OF_TIME,
    WRONG,
    MISSES_THE_GOAL,
    PASSES,
} outcome;

/**
 * The submission's program keeps its grade up to date in an ::attempt, so even a crash leaves the
 * shape at which it happened. The program must make the strings with format(), which puts them into
 * the attempt too. A string that is not set is NULL or empty.
 */
typedef struct {
    outcome outcome;
    level level;       /**< Set only in an exercise with levels. */
    const char *shape; /**< The name of the last shape that was tried. */
    block_order order; /**< The order in which the blocks were started at that shape. */
    trial_case failed; /**< The case of the trial that has failed, if one has. */
    size_t shapes_passed;
    size_t large_shapes_passed; /**< How many of them were a problem's large shapes. */
    /** How many shapes at the far end were probed, and how many of those probes gave up. */
    size_t far_shapes, far_shapes_given_up;
    /**
     * A probe has given up because its process crashed. Such a crash does not fail a submission,
     * since the probe's made-up input may be the cause. But a solution's crash fails the tests.
     */
    bool has_crashed_in_probe;
    const char *why;
    bool rests_on_seed; /**< The submission has failed only on the input drawn from `seed`. */
    uint64_t seed;

    double error;                     /**< At the counted or the timed shape. */
    uint64_t measured[MEASURE_COUNT]; /**< At the counted shape. */

    /** The shape of `goal` and `found`: the counted one, or the second if only that missed. */
    shape judged;
    bound goal[MAX_BOUNDS]; /**< The bounds at that shape, with the grader's two hidden bounds. */
    uint64_t found[MAX_BOUNDS];
    const char *evidence; /**< Names the source lines or kernels that cause a missed goal. */

    double time_us;
    const char *card;
} grade;

/** The addresses of a grade's string fields, in an array that ends with NULL. */
#define GRADE_TEXTS(g)                                       \
    (const char **[])                                        \
    {                                                        \
        &(g).shape, &(g).why, &(g).evidence, &(g).card, NULL \
    }

/** A longer string in a grade can only come from a stray write by the submission. */
enum { MAX_GRADE_TEXT_BYTES = 1 << 15 };

/** Both `first` and `last` are included. */
typedef struct {
    uint64_t first, last;
} seed_range;

/** Why the program is run. For all but the first, the `grade` comes with an earlier run's case. */
typedef enum { TO_GRADE, TO_TRY_ADVICE, TO_RECORD } purpose;

/**
 * The contents of the file in memory that `./course` and a submission's program both map.
 * `./course` writes the first four fields, and the program the others.
 */
typedef struct {
    exercise exercise;
    seed_range seeds;
    bool uses_second_card;
    purpose purpose;
    bool has_started;
    shortage shortages;
    grade grade;
    uintptr_t address;                  /**< Where the program has mapped the file. */
    _Alignas(max_align_t) char texts[]; /**< The program's ::text_pool, up to the file's end. */
} attempt;

enum { ATTEMPT_FILE_BYTES = 16 << 20 };

/** The file in its current folder to which a program writes the recording for a replay. */
#define RECORDING_FILE "recording.json"

/** Whether the results were right at every shape, so that the grade has its measures. */
static inline bool is_right(const grade *g)
{
    return g->outcome >= MISSES_THE_GOAL;
}

/** Why the submission failed, and at which shape and order of blocks if those matter. */
static inline const char *grade_reason(const grade *g)
{
    const char *order =
        g->order == ORDER_FORWARD || g->outcome == OUT_OF_TIME
            ? ""
            : format(", with the blocks started in %s order", block_order_name(g->order));

    return !has_text(g->shape) || is_right(g)
               ? or_empty(g->why)
               : format("at shape %s%s: %s", g->shape, order, g->why);
}

static inline bool is_at_other_shape(const exercise *e, const grade *g)
{
    return strcmp(problem_text(g->judged), problem_text(e->counted)) != 0;
}

static inline bool is_missed(const grade *g, const bound *b)
{
    const uint64_t found = g->found[b - g->goal];

    return b->is_set && (b->is_floor ? found < b->limit : found > b->limit);
}

#endif
