/**
 * @file
 * What the driver and the verifier need to know about a track. Steps never see this.
 */
#ifndef VERIFY_TRACK_H
#define VERIFY_TRACK_H

#include "host/text.h"
#include "sim/public/counts.h"
#include "step/element.h"
#include "step/reduction.h"
#include "step/step.h"
#include "timing/timing.h"
#include "verify/differences.h"

#include <stdint.h>

enum { MAX_DIMENSIONS = 3, MAX_INPUTS = 2, MAX_SHAPES = 512 };

/** What the options can choose about a problem. */
typedef struct {
    size_t size[MAX_DIMENSIONS];
    size_t batch; /**< 1 in a track without batches. */
    int tunable;  /**< See ::step_tunable. */
    reduction op;
    element_type type;
} shape;

typedef struct {
    shape shapes[MAX_SHAPES];
    size_t count;
} shape_list;

/** How the output depends on the inputs. diagnosis.h needs that to say what is wrong with one. */
typedef enum {
    NOT_LINEAR,
    LINEAR,     /**< In all inputs together, as a sum is. */
    BILINEAR,   /**< In each input while the other is held fixed, as a product is. */
    BUTTERFLIES /**< Linear, and each row goes through the stages of an FWT. */
} linearity;

/** One step at one shape. Arrays are counted in scalars, a complex number as two. */
typedef struct {
    shape shape;
    const step *step;                /**< Set for the calls of a trial. */
    const char *name;                /**< The shape, as tables show it. */
    const char *refusal;             /**< Empty, unless the shape is beyond the step's limits. */
    size_t input_counts[MAX_INPUTS]; /**< 0 for an input that the track does not have. */
    size_t rows, columns;            /**< Of the output. */
    size_t padding;                  /**< Follows each of its rows, and may hold anything. */
    double workspace_bytes;
    const char *workspace_name;
    bool consumes_input;        /**< The step may overwrite it. */
    size_t terms;               /**< How many products of inputs add up to one output. */
    int exact_digits;           /**< Of a partial sum, where that is fewer than the type has. */
    double operations;          /**< What this step's algorithm spends on the whole problem. */
    double work;                /**< For the table's rate; 0 where that says nothing. */
    const char *unit;           /**< 10^9 of that work in a second, such as GFLOP/s. */
    double error_bound;         /**< Relative L2, on random input. */
    bool rounds_integers;       /**< Small integers too need only keep to that bound. */
    double typical_output;      /**< A floor under the reference's size; see comparison.h. */
    size_t second_output_count; /**< Only a track with `judge_row` can have one. */
    const char *type_name;      /**< What tables show, if that is not the shape's type. */
    double moved_bytes; /**< What the baseline's copy reads and writes, if not twice the input. */
    /** The length of each input's rows, or 0 for a single row, and the padding after each row. */
    size_t input_columns[MAX_INPUTS], input_padding[MAX_INPUTS];
    linearity linearity;
} problem;

static inline size_t output_count(const problem *p)
{
    return p->rows * (p->columns + p->padding);
}

/** The arrays of one call, all in the host's memory or all in the device's. */
typedef struct {
    const void *inputs[MAX_INPUTS];
    void *output;
    void *workspace;
    bool exact; /**< The input is small integers, and the result must not be rounded. */
    void *second_output;
    struct kept_arrays *kept; /**< In a track with a keeper, these are all the arrays. */
    uint64_t seed;            /**< Of the input. */
    bool is_constant;         /**< The first input's values are all equal. */
} operands;

typedef struct {
    bool passed;
    double error; /**< Relative L2 on random input; NaN if it did not get that far. */
    const char *reason;
    const char *example;      /**< Of a wrong output; see example.h. */
    const void *wrong_output; /**< Where the step has left the scalar that `reason` names. */
} verdict;

/** How much a step may be asked to do. */
typedef struct {
    size_t elements;   /**< Of a default array. */
    double operations; /**< Of a default problem: a slow step gets a smaller one. */
    double edge_operations, most_operations;
    bool simulated;
} budget;

/** What a step's time is held against. */
typedef struct {
    const char *name;
    timing (*time)(const problem *p, const operands *o); /**< See tracks/baselines.h. */
} baseline_method;

/** An input that a step must read to its end, or an output that it must write to its end. */
typedef struct {
    const void *data;
    const char *name;
    bool is_output;
} whole_array;

/**
 * For a track whose arrays are not two inputs and an output of one type. It then makes and judges
 * its arrays itself, with these functions.
 */
typedef struct {
    struct kept_arrays *(*open)(const problem *p);
    /** Makes input of that kind, and may poison the other arrays. Kind 0 is counted and timed. */
    void (*fill)(struct kept_arrays *a, int kind, uint64_t seed, bool poisons);
    /** A rounding error may be `error_slack` times its usual bound. */
    verdict (*judge)(struct kept_arrays *a, double error_slack);
    /** Lists up to `room` arrays, and returns how many. */
    size_t (*list)(const struct kept_arrays *a, whole_array *into, size_t room);
    void (*close)(struct kept_arrays *a);
} array_keeper;

typedef struct track {
    const char *name;      /**< As in its steps' IDs. */
    const char *size_form; /**< What `--size` means here, such as "MxNxK". */
    int dimensions;
    bool has_batch;
    bool closes_the_day;       /**< It comes after the tracks that prepare for the day's FWT. */
    bool has_host_arrays;      /**< Although its steps use the GPU. */
    bool time_depends_on_data; /**< Its steps' times may depend on the values, as a histogram's
                                  does. */
    bool has_operators;        /**< `--op` applies. */
    element_type type;         /**< Of a step that names no others. */
    baseline_method baseline;
    baseline_method library; /**< A second baseline, which is always a library. */
    counter_set counters;    /**< Those that its table shows. */

    /** The sizes of a run without `--size`. Those that a step refuses are left out. */
    shape_list (*default_sizes)(const step *s, const budget *b);
    /** The shapes on which every step is checked, as far as its limits and the budget allow. */
    shape_list (*edge_shapes)(void);
    /**
     * The nearest shape that the track takes. With `is_shrunk`, it is also made small enough to be
     * simulated in a moment. May be NULL.
     */
    shape (*fit)(shape at, bool is_shrunk);
    problem (*describe)(const step *s, shape at);
    /** The types that a step takes, or 0. May be NULL. */
    type_set (*types_of)(const step *s);

    /** Changes an input on the host, where the usual values do not suit. May be NULL. */
    void (*adapt_input)(const problem *p, int which, void *input, bool exact);
    /** Called once the arrays exist, and before they are freed. Not timed. May be NULL. */
    void (*open_or_close)(const step *s, const problem *p, const operands *o, bool opens);
    /** Fills the workspace. Not timed. May be NULL. */
    void (*prepare)(const step *s, const problem *p, const operands *o);
    void (*run)(const step *s, const problem *p, const operands *o);

    /** The job's scale, which is shown beside a wrong result. May be NULL. */
    double (*scale_of)(const problem *p, const operands *o);
    /** One row of the right answer, in float64, from operands on the host. */
    void (*reference_row)(const problem *p, const operands *o, size_t row, double *expected);
    /**
     * For every row of the right answer, the sum of its elements times `weights`. A track provides
     * this if it is much cheaper than all the rows; otherwise NULL.
     */
    void (*reference_checksums)(const problem *p, const operands *o, const double *weights,
                                double *checksums);
    /** The whole comparison, with operands on the device; see verify/on_device.h. May be NULL. */
    differences (*compare_on_device)(const problem *p, const operands *o, int piece_bits);
    /**
     * Takes the place of `reference_row` and of the comparison, where the output is not an array of
     * the input's type. Its size is still counted in such scalars. The operands are on the host,
     * and an output that was never written has all its bits set. Several threads call it at once.
     * May be NULL.
     */
    verdict (*judge_row)(const problem *p, const operands *o, size_t row);

    const array_keeper *keeper; /**< If not NULL, it replaces the functions that follow `run`. */
    int input_kinds;            /**< How many kinds of input the keeper can make. */
} track;

static inline bool has_host_arrays(const step *s)
{
    return s->runs_on == ON_CPU || s->track->has_host_arrays;
}

static inline type_set step_types(const step *s)
{
    const type_set own = s->track->types_of != NULL ? s->track->types_of(s) : 0;

    return own != 0 ? own : TYPE(s->track->type);
}

#endif
