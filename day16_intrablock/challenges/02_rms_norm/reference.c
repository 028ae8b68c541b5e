/**
 * @file
 * The arrays of RMS norm, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

#include <math.h>

enum { RANDOM, MIXED_SIZES, ONE_LARGE_VALUE };

static problem_work describe(problem_job *job, const size_t *size)
{
    job->rows = (int)size[0];
    job->columns = (int)size[1];
    ADD_INPUT(job->x, size[0] * size[1]);
    ADD_INPUT(job->weight, size[1]);
    ADD_SCALAR(job->epsilon);
    ADD_OUTPUT(job->y, size[0] * size[1], .error = 2e-5);
    ADD_WORKSPACE(job->workspace, (1 << 20) + 1024 * size[0]);
    return (problem_work){.rows = size[0]};
}

static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    // In the first three of these rows, epsilon decides the result.
    static const float row_sizes[] = {1e-3F, 1e-5F, 0, 1000, 1};

    job->epsilon = kind == MIXED_SIZES ? (float)pow(10, draw_between(r, -6, -3)) : 1e-6F;
    for (size_t row = 0; row < (size_t)job->rows; row++) {
        float *x = (float *)job->x + row * job->columns;

        if (kind == MIXED_SIZES)
            for (int c = 0; c < job->columns; c++)
                x[c] *= row_sizes[row % 5];
        if (kind == ONE_LARGE_VALUE) // A sum that misses this value is far off.
            x[row % 2 == 0 ? job->columns - 1 : (int)draw_below(r, job->columns)] = -30;
    }
}

static void compute(const problem_job *job, size_t row)
{
    const float *x = job->x + row * job->columns;
    float *y = job->y + row * job->columns;
    double squares = 0;

    for (int c = 0; c < job->columns; c++)
        squares += (double)x[c] * x[c];

    const double scale = 1 / sqrt(squares / job->columns + job->epsilon);
    for (int c = 0; c < job->columns; c++)
        y[c] = (float)(x[c] * scale * job->weight[c]);
}

PROBLEM(.sizes = {"rows", "columns"}, .describe = describe,
        .inputs = {"random values", "rows of tiny values, of zeros and of large values",
                   "rows with one large value"},
        .adapt_input = adapt_input, .compute = compute, .time_ignores_values = true)
