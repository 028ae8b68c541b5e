/**
 * @file
 * The arrays of arg max, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

#include <math.h>

enum { RANDOM, TIES, NEGATIVE, LAST_IS_LARGEST };

static problem_work describe(problem_job *job, const size_t *size)
{
    job->count = (int)size[0];
    ADD_INPUT(job->values, size[0]);
    ADD_OUTPUT(job->largest, 1, .is_exact = true);
    ADD_OUTPUT(job->index, 1);
    ADD_WORKSPACE(job->workspace, WORKSPACE_BYTES + size[0] / 32 * 8);
    return (problem_work){0};
}

static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    float *values = (float *)job->values;
    const bool all_are_lowest = draw_below(r, 3) == 0;

    for (int i = 0; i < job->count && kind == TIES; i++)
        values[i] = draw_below(r, job->count / 16 + 2) == 0 ? 7.0F : values[i];
    for (int i = 0; i < job->count && kind == NEGATIVE; i++)
        values[i] = all_are_lowest ? -INFINITY : (values[i] - 2) * 1e38F;
    if (kind == LAST_IS_LARGEST)
        values[job->count - 1] = draw_below(r, 2) == 0 ? INFINITY : 2.0F;
}

static void compute(const problem_job *job, size_t row)
{
    int best = 0;

    (void)row;
    for (int i = 1; i < job->count; i++)
        if (job->values[i] > job->values[best])
            best = i;
    *job->largest = job->values[best];
    *job->index = best;
}

PROBLEM(.sizes = {"count"}, .describe = describe,
        .inputs = {"random values", "values with ties for the largest",
                   "values that are all negative", "values whose last is the largest"},
        .adapt_input = adapt_input, .compute = compute)
