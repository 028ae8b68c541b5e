/**
 * @file
 * What the driver and the verifier need to know about a track. Steps never see this.
 */
#ifndef DRIVER_TRACK_H
#define DRIVER_TRACK_H

#include "driver/reduction.h"
#include "driver/step.h"
#include "host/counts.h"
#include "host/text.h"
#include "timing/timing.h"

#include <stdint.h>

enum { MAX_DIMENSIONS = 3, MAX_INPUTS = 2, MAX_SHAPES = 64 };

/** What the options can choose about a problem. */
typedef struct {
    size_t size[MAX_DIMENSIONS];
    size_t batch; /**< 1 in a track without batches. */
    int knob;     /**< See ::step_knob. */
    reduction op;
} shape;

typedef struct {
    shape shapes[MAX_SHAPES];
    size_t count;
} shape_list;

/** One step at one shape. Arrays are counted in float32, a complex number as two. */
typedef struct {
    shape shape;
    label name;                      /**< The shape, as tables show it. */
    message refusal;                 /**< Empty, unless the shape is beyond the step's limits. */
    size_t input_counts[MAX_INPUTS]; /**< 0 for an input that the track does not have. */
    size_t rows, columns;            /**< Of the output. */
    double workspace_bytes;
    const char *workspace_name;
    bool is_complex;
    bool consumes_input;   /**< The step may overwrite it. */
    size_t terms;          /**< How many products of inputs add up to one output. */
    double operations;     /**< What this step's algorithm spends on the whole problem. */
    double flops;          /**< For the table's GFLOP/s; 0 where that says nothing. */
    double error_bound;    /**< Relative L2, on random input. */
    double typical_output; /**< A floor under the reference's size; see comparison.h. */
} problem;

/** The arrays of one call, all in the host's memory or all in the device's. */
typedef struct {
    const float *inputs[MAX_INPUTS];
    float *output;
    void *workspace;
    bool exact; /**< The input is small integers, and the result must not be rounded. */
} operands;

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
    timing (*time)(const problem *p, const operands *o); /**< See timing/baselines.h. */
} yardstick;

typedef struct track {
    const char *size_form; /**< What `--size` means here, such as "MxNxK". */
    int dimensions;
    bool has_batch;
    bool closes_the_day;
    bool has_operators; /**< `--op` applies. */
    yardstick baseline;
    yardstick library;    /**< A second yardstick, if the first is no library. */
    counter_set counters; /**< Those that its table shows. */

    /** The sizes of a run without `--size`. Those that a step refuses are left out. */
    shape_list (*default_sizes)(const budget *b);
    /** The shapes on which every step is checked, as far as its limits and the budget allow. */
    shape_list (*edge_shapes)(void);
    problem (*describe)(const step *s, shape at);

    /** Changes the first input on the host, where the usual values do not suit. May be NULL. */
    void (*adapt_input)(const problem *p, float *input, bool exact);
    /** Fills the workspace. Not timed. May be NULL. */
    void (*prepare)(const step *s, const problem *p, const operands *o);
    void (*run)(const step *s, const problem *p, const operands *o);

    /** One row of the right answer, in float64, from operands on the host. */
    void (*reference_row)(const problem *p, const operands *o, size_t row, double *expected);
    /**
     * For every row of the right answer, the sum of its elements times `weights`. A track provides
     * this if it is much cheaper than all the rows; otherwise NULL.
     */
    void (*reference_checksums)(const problem *p, const operands *o, const double *weights,
                                double *checksums);
} track;

#endif
