/**
 * @file
 * The arrays of softmax, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

#include <math.h>

enum { RANDOM, FAR_FROM_ZERO, ONE_HIGH_SCORE, MASKED };

static problem_work describe(problem_job *job, const size_t *size)
{
    job->rows = (int)size[0];
    job->columns = (int)size[1];
    ADD_INPUT(job->x, size[0] * size[1]);
    ADD_OUTPUT(job->y, size[0] * size[1], .error = 1e-4);
    ADD_WORKSPACE(job->workspace, (1 << 20) + size[0] * (size[1] + 16));
    return (problem_work){.rows = size[0]};
}

/** Masks the scores before a random column, or those after it, or about half, or all others. */
static void mask(float *x, int columns, size_t pattern, random_stream *r)
{
    const int kept = (int)draw_below(r, columns);

    for (int c = 0; c < columns; c++) {
        const bool is_before = c < kept, is_in_half = draw_below(r, 2) == 0;
        const bool is_masked[] = {is_before, !is_before, is_in_half, true};

        if (c != kept && is_masked[pattern % 4])
            x[c] = -INFINITY;
    }
}

static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    const int columns = job->columns;

    for (size_t row = 0; row < (size_t)job->rows; row++) {
        float *x = (float *)job->x + row * columns;

        if (kind == FAR_FROM_ZERO) // Unless they are shifted, all their exps are 0, or infinite.
            for (int c = 0; c < columns; c++)
                x[c] += row % 2 == 0 ? -499.0F : 499.0F;
        if (kind == ONE_HIGH_SCORE) // A maximum or a sum that misses this score is far off.
            x[row % 2 == 0 ? columns - 1 : (int)draw_below(r, columns)] = 200;
        if (kind == MASKED)
            mask(x, columns, row, r);
    }
}

static void compute(const problem_job *job, size_t row)
{
    const float *x = job->x + row * job->columns;
    float *y = job->y + row * job->columns;
    double sum = 0;

    // A double holds exp(500) and exp(-500). A float holds neither.
    for (int c = 0; c < job->columns; c++)
        sum += exp((double)x[c]);
    for (int c = 0; c < job->columns; c++)
        y[c] = (float)(exp((double)x[c]) / sum);
}

PROBLEM(.sizes = {"rows", "columns"}, .describe = describe,
        .inputs = {"random scores", "scores near -500 or 500", "rows with one high score",
                   "scores of which many are minus infinity"},
        .adapt_input = adapt_input, .compute = compute, .time_ignores_values = true)
