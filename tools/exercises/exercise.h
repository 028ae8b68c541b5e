/**
 * @file
 * An exercise: a step, and the rules by which a student's version of it passes.
 *
 * Each track describes its exercises in `exercises.txt`, which catalogue.h reads.
 */
#ifndef TOOLS_EXERCISES_EXERCISE_H
#define TOOLS_EXERCISES_EXERCISE_H

#include "exercises/measure.h"
#include "toolchain/folders.h"
#include "verify/track.h"

/** A goal ends with an unused place, and the grader may add two guards of its own. */
enum { MAX_GOAL_BOUNDS = 10, MAX_BOUNDS = MAX_GOAL_BOUNDS + 3 };

typedef struct {
    measure of;
    uint64_t limit;
    bool is_set;   /**< False in the unused places of a goal. */
    bool is_floor; /**< The measure must be at least the limit. Else at most. */
    /** It only shuts out a way round the idea, and is not shown unless it is broken. */
    bool is_hidden;
} bound;

/** Nothing in here comes from a student's file. */
typedef struct {
    const char *id;
    const char
        *folder; /**< Of an instructor's own exercise, whose ID is that folder's name. Else NULL. */
    const char *task;    /**< What the starter asks for, in lines that end with a newline. */
    const char *starter; /**< A file beside the step that has the starter's code, or NULL. */
    /** The problem whose counters are held to the goal. Its batch is 0 in a track with none. */
    shape counted;
    shape timed; /**< On a GPU. */
    bound goal[MAX_BOUNDS];
    /** It must be right at the edge shapes between these two. `largest` is all zero for any. */
    shape smallest, largest;
    type_set types;      /**< 0 for the track's own. */
    double error;        /**< Relative L2, on random input. 0 for what float32 keeps easily. */
    size_t kept_bits;    /**< Small integers must be exact up to these bits. 0 for the type's. */
    bool only_sums;      /**< Of a reduction's operators. */
    bool consumes_input; /**< It may overwrite it. */
    bool frees_memory;   /**< It must free all of the device's memory that it allocates. */
} exercise;

static inline double exercise_error(const exercise *e)
{
    return e->error > 0 ? e->error : 1e-5;
}

/** As `--size` takes it. */
static inline const char *size_option(shape at)
{
    const char *text = format("%zu", at.size[0]);

    for (int d = 1; d < MAX_DIMENSIONS && at.size[d] > 0; d++)
        text = format("%sx%zu", text, at.size[d]);
    return text;
}

/** A problem in words: "4 vectors of N = 12". Its batch is 0 in a track that has none. */
static inline const char *problem_text(shape at)
{
    const char *size = size_option(at);

    if (at.batch > 0)
        return format("%zu vector%s of N = %s", at.batch, at.batch > 1 ? "s" : "", size);
    return at.size[1] > 0 ? size : format("%s elements", size);
}

static inline bool is_custom_problem(const exercise *e)
{
    return has_text(e->folder);
}

/** Its solution or, in a handout, its starter. */
const char *exercise_source(const exercise *e);

const char *exercise_title(const exercise *e);

/** What a command takes for it: its ID, or the path of a folder outside the course. */
const char *exercise_name(const exercise *e);

#endif
