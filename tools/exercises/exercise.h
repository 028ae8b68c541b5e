/**
 * @file
 * An exercise: a step, and the rules by which a submission, a student's version of it, passes.
 *
 * Each track describes its *guided* exercises in `exercises.txt`, which catalogue.h reads. A
 * *problem* is an exercise with a folder of its own; see docs/problems.md. It is either one of the
 * course's *challenges*, or an instructor's *custom problem*.
 */
#ifndef TOOLS_EXERCISES_EXERCISE_H
#define TOOLS_EXERCISES_EXERCISE_H

#include "driver/step_id.h"
#include "exercises/measure.h"
#include "toolchain/folders.h"
#include "tracks/stated.h"
#include "verify/track.h"

#include <string.h>

/** A goal's array also has room for two hidden bounds of the grader's, and for a terminator. */
enum { MAX_GOAL_BOUNDS = 30, MAX_BOUNDS = MAX_GOAL_BOUNDS + 3 };

enum { MAX_LARGE_SHAPES = 4 };

/**
 * A range of shapes ends where an array of a guided exercise has 2^30 elements, and where the
 * arrays of a problem take 32 GiB together.
 */
enum { MAX_ELEMENT_BITS = 30, MAX_PROBLEM_GIB = 32 };

/** A guided exercise's input is also tried 2^40 times larger, and 2^40 times smaller. */
enum { VALUE_RANGE_BITS = 40 };

/** How well a submission does. An exercise without levels has only the first two. */
typedef enum { NO_LEVEL, LEVEL_RIGHT, LEVEL_GOOD, LEVEL_BEST } level;

static inline const char *level_name(level which)
{
    switch (which) {
    case LEVEL_RIGHT: return "right";
    case LEVEL_GOOD: return "good";
    case LEVEL_BEST: return "best";
    default: return "";
    }
}

typedef struct {
    measure of;
    uint64_t limit;
    bool is_set;   /**< False in the unused elements that end a goal's array. */
    bool is_floor; /**< The measure must be at least `limit`. If false, at most `limit`. */
    /** A hidden bound (`guard:`) rules out dodging the exercise's idea. Shown only if broken. */
    bool is_hidden;
    level needed_for; /**< The lowest level that needs this bound. */
    shape at;         /**< In an exercise with levels, the shape at which it is counted. */
} bound;

/** No field comes from a submission, so the grader can trust them all. */
typedef struct {
    const char *id;
    const char *folder;  /**< A problem's folder. Else NULL. */
    const char *task;    /**< What the starter asks for, in lines that end with a newline. */
    const char *starter; /**< A file beside the step that has the starter's code, or NULL. */
    /** The shape at which the goal is stated. Its batch is 0 in a track without batches. */
    shape counted;
    shape timed; /**< The large shape at which a submission is timed on a GPU. */
    bound goal[MAX_BOUNDS];
    /** The range of shapes at which a submission must be right. A `largest` of 0 is no limit. */
    shape smallest, largest;
    shape multiples; /**< Each size of a problem's shape is a multiple of this one's, unless 0. */
    shape chosen[MAX_CHOSEN_SHAPES]; /**< Shapes that a problem adds to the edge shapes. */
    size_t chosen_count;
    shape large[MAX_LARGE_SHAPES]; /**< Shapes that a problem tries if the submission is quick. */
    size_t large_count;
    bool tries_far_end; /**< The far end of the range is probed. True in a guided exercise that
                           states a range. */
    /** The target of a second card on which a submission is tried, or 0. */
    size_t second_card;
    size_t second_card_largest; /**< The largest N that a submission must take on that card. */
    size_t sm_count;            /**< Of the simulated card. 0 for an H100's. */
    size_t input_scale; /**< If not 0, the largest input, in place of the usual range of values. */
    bool has_levels;
    level passes_at;
    const char *baseline_library; /**< What a problem's `baseline.cu` is linked with, or NULL. */
    type_set types; /**< The element types to grade. 0 for the track's default type. */
    /** The relative L2 error allowed on random input. 0 for what float32 keeps easily. */
    double error;
    /** Integer sums of up to this many bits must be exact. 0 for the type's precision. */
    size_t kept_bits;
    unsigned seconds;        /**< The limit on CPU time. Set only in the submission's program. */
    bool only_sums;          /**< A reduction need only add, and may lack the other operators. */
    bool consumes_input;     /**< A submission may overwrite its input. */
    bool only_kernels_touch; /**< The arrays are on the host, whose code must leave them alone. */
    bool frees_memory;       /**< A submission must free all device memory that it allocates. */
} exercise;

static inline double exercise_error(const exercise *e)
{
    return e->error > 0 ? e->error : 1e-5;
}

/** The shape's sizes as `--size` takes them: "64x64". */
static inline const char *size_option(shape at)
{
    const char *text = format("%zu", at.size[0]);

    for (int d = 1; d < MAX_DIMENSIONS && at.size[d] > 0; d++)
        text = format("%sx%zu", text, at.size[d]);
    return text;
}

/** A shape in words: "4 vectors of N = 12". `at.batch` must be 0 in a track without batches. */
static inline const char *problem_text(shape at)
{
    const char *size = size_option(at);

    if (at.batch > 0)
        return format("%zu vector%s of N = %s", at.batch, at.batch > 1 ? "s" : "", size);
    return at.size[1] > 0 ? size : format("%s elements", size);
}

/** In a track with batches. The counted N may lie past `largest`, where edge shapes would be slow.
 */
static inline size_t largest_n(const exercise *e)
{
    return e->largest.size[0] > e->counted.size[0] ? e->largest.size[0] : e->counted.size[0];
}

static inline bool is_problem(const exercise *e)
{
    return has_text(e->folder);
}

static inline bool is_challenge(const exercise *e)
{
    return is_problem(e) && names_challenges(e->id);
}

static inline bool is_custom_problem(const exercise *e)
{
    return is_problem(e) && !is_challenge(e);
}

/** The highest level for which the exercise has a bound. */
static inline level top_level(const exercise *e)
{
    level top = LEVEL_RIGHT;

    for (const bound *b = e->goal; b->is_set; b++)
        top = b->needed_for > top ? b->needed_for : top;
    return top;
}

/** A bound on the atomics of one memory space counts as a bound on `ATOMICS`. */
static inline bool has_upper_bound(const bound *goal, measure which)
{
    for (const bound *b = goal; b->is_set; b++)
        if (!b->is_floor && (b->of == which || (which == ATOMICS && (b->of == SHARED_ATOMICS ||
                                                                     b->of == GLOBAL_ATOMICS))))
            return true;
    return false;
}

static inline bool is_same_size(shape a, shape b)
{
    return memcmp(a.size, b.size, sizeof a.size) == 0;
}

/** Whether a problem has the short form, in which `reference.c` does not include
 * problem/reference.h. */
bool has_short_form(const exercise *e);

/** A problem's folder as a handout has it: `histogram`, or
 * `day16_intrablock/challenges/01_arg_max`. */
const char *folder_in_handout(const exercise *e);

/** The path of the exercise's solution or, in a handout, of its starter. */
const char *exercise_source(const exercise *e);

const char *exercise_title(const exercise *e);

/** The exercise on a command line: its ID, or the path of a custom problem outside the course. */
const char *exercise_name(const exercise *e);

#endif
