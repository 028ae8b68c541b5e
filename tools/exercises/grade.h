/**
 * @file
 * What became of one file at one exercise.
 */
#ifndef TOOLS_EXERCISES_GRADE_H
#define TOOLS_EXERCISES_GRADE_H

#include "exercises/exercise.h"
#include "host/fail.h"
#include "sim/public/block_order.h"

#include <stddef.h>
#include <string.h>

/** Zero is no pass, so a program that ends early has failed without saying so. */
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
 * The program that is built from the file keeps it up to date in a mapped file,
 * so even a crash leaves the shape at which it happened. It sets the texts only through format().
 * A text that is not set is NULL.
 */
typedef struct {
    outcome outcome;
    const char *shape; /**< The last that was tried. */
    block_order order; /**< In which the blocks were started there. */
    size_t shapes_passed;
    const char *why;
    bool rests_on_seed; /**< It is wrong on the input of `seed`, and right on all other input. */
    uint64_t seed;

    double error;                     /**< At the counted or the timed shape. */
    uint64_t measured[MEASURE_COUNT]; /**< At the counted shape. */

    /** The counted shape or, if the goal was met there and missed at the other one, that. */
    shape judged;
    bound goal[MAX_BOUNDS]; /**< As it holds there, with the guards that every exercise has. */
    uint64_t found[MAX_BOUNDS];
    const char *evidence; /**< Where the counts that miss the goal come from. */

    double time_us;
    const char *card;
} grade;

/** The places of its texts, and then NULL. */
#define GRADE_TEXTS(g)                                       \
    (const char **[])                                        \
    {                                                        \
        &(g).shape, &(g).why, &(g).evidence, &(g).card, NULL \
    }

/** A longer text can only come from a stray write of the program's. */
enum { MAX_GRADE_TEXT_BYTES = 1 << 15 };

/** From `first` to `last`. */
typedef struct {
    uint64_t first, last;
} seed_range;

/** What that file holds: the tool writes the first two fields, and the program the others. */
typedef struct {
    exercise exercise;
    seed_range seeds;
    bool has_started;
    shortage shortages;
    grade grade;
    uintptr_t address;                  /**< At which the program has mapped it. */
    _Alignas(max_align_t) char texts[]; /**< The program's ::text_pool, up to the file's end. */
} attempt;

enum { ATTEMPT_FILE_BYTES = 16 << 20 };

/** It got as far as being right everywhere, and has its counts. */
static inline bool is_right(const grade *g)
{
    return g->outcome >= MISSES_THE_GOAL;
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
