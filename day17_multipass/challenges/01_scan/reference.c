/**
 * @file
 * The arrays of the scan, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

enum { RANDOM, MOSTLY_ZEROS, SMALL };

static problem_work describe(problem_job *job, const size_t *size)
{
    job->count = (int)size[0];
    ADD_INPUT(job->values, size[0]);
    ADD_OUTPUT(job->sums, size[0]);
    ADD_WORKSPACE(job->workspace, 8 * size[0] + 65536);
    return (problem_work){.rows = 1};
}

static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    unsigned *values = (unsigned *)job->values;

    // Long stretches add up to 0 or to 2^32 - 1, so neither number can stand for "not known yet".
    for (int i = 0; i < job->count && kind == MOSTLY_ZEROS; i++)
        values[i] = i == job->count / 2 ? UINT32_MAX : 0;
    for (int i = 0; i < job->count && kind == SMALL; i++)
        values[i] = (unsigned)draw_below(r, 10);
}

static void compute(const problem_job *job, size_t row)
{
    unsigned sum = 0;

    (void)row;
    for (int i = 0; i < job->count; i++) {
        sum += job->values[i];
        job->sums[i] = sum;
    }
}

PROBLEM(.sizes = {"count"}, .describe = describe,
        .inputs = {"random numbers", "zeros with one 4294967295 in the middle",
                   "numbers from 0 to 9"},
        .adapt_input = adapt_input, .compute = compute, .time_ignores_values = true)
