/**
 * @file
 * The arrays of the row scan, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

enum { RANDOM, LARGE };
enum { LIMIT = 30000 };

static problem_work describe(problem_job *job, const size_t *size)
{
    job->rows = (int)size[0];
    job->columns = (int)size[1];
    ADD_INPUT(job->x, size[0] * size[1]);
    ADD_OUTPUT(job->y, size[0] * size[1]);
    ADD_WORKSPACE(job->workspace, (1 << 20) + size[0] * (size[1] + 16));
    return (problem_work){.rows = size[0]};
}

/** The sums of large values soon pass 2^24, from where a float would round them. */
static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    int *x = (int *)job->x;
    const int lowest = kind == LARGE ? LIMIT - 9 : -LIMIT;

    for (size_t i = 0; i < (size_t)job->rows * job->columns; i++)
        x[i] = lowest + (int)draw_below(r, LIMIT - lowest + 1);
}

static void compute(const problem_job *job, size_t row)
{
    const int *x = job->x + row * job->columns;
    int *y = job->y + row * job->columns;
    int sum = 0;

    for (int c = 0; c < job->columns; c++) {
        sum += x[c];
        y[c] = sum;
    }
}

PROBLEM(.sizes = {"rows", "columns"}, .describe = describe,
        .inputs = {"random values", "large positive values"}, .adapt_input = adapt_input,
        .compute = compute, .time_ignores_values = true)
