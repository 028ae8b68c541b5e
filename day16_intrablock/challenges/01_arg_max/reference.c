/**
 * @file
 * The arrays of arg max, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

#include <math.h>

enum { RANDOM, FEW_TIES, MANY_TIES, NEGATIVE, MINUS_INFINITY, LAST_IS_LARGEST, TWO_TIES, PLATEAU };

static problem_work describe(problem_job *job, const size_t *size)
{
    job->count = (int)size[0];
    ADD_INPUT(job->values, size[0]);
    ADD_OUTPUT(job->largest, 1, .is_exact = true);
    ADD_OUTPUT(job->index, 1);
    ADD_WORKSPACE(job->workspace, (1 << 20) + size[0]);
    return (problem_work){0};
}

/** The largest power of two that is below `count`, or 0 if there is none. */
static int power_below(int count)
{
    int power = 1;

    while (power < count)
        power *= 2;
    return power / 2;
}

static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    float *values = (float *)job->values;
    const int count = job->count, power = power_below(count);

    switch (kind) {
    case FEW_TIES: // Far apart, so that different blocks find them.
        for (int tie = 0; tie < 16; tie++)
            values[draw_below(r, count)] = 7;
        break;
    case MANY_TIES: // Close together, so that one thread finds several.
        for (int i = (int)draw_below(r, count); i < count; i++)
            values[i] = draw_below(r, 4) > 0 ? 7 : values[i];
        break;
    case NEGATIVE:
        for (int i = 0; i < count; i++)
            values[i] = (values[i] - 2) * 1e38F;
        break;
    case MINUS_INFINITY:
        for (int i = 0; i < count; i++)
            values[i] = -INFINITY;
        break;
    case LAST_IS_LARGEST: values[count - 1] = draw_below(r, 2) == 0 ? INFINITY : 2; break;
    // If a grid strides over the array, these two give the lowest index to one of its later blocks.
    case TWO_TIES: values[power / 2] = values[power] = 7; break;
    case PLATEAU:
        for (int i = (power - 1) / 2; i < count; i++)
            values[i] = 7;
        break;
    default: break;
    }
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
        .inputs = {"random values", "values with a few ties for the largest",
                   "values with many ties for the largest", "values that are all negative",
                   "values that are all minus infinity", "values whose last is the largest",
                   "values whose largest occurs twice, far apart",
                   "values that are all the largest from some index on"},
        .adapt_input = adapt_input, .compute = compute)
