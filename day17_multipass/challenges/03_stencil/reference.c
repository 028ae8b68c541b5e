/**
 * @file
 * The arrays of the stencil, its weights, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

static problem_work describe(problem_job *job, const size_t *size)
{
    const size_t points = size[0] * size[1] * size[2];

    job->planes = (int)size[0];
    job->rows = (int)size[1];
    job->columns = (int)size[2];
    ADD_INPUT(job->in, points);
    ADD_SCALAR(job->centre);
    ADD_SCALAR(job->left);
    ADD_SCALAR(job->right);
    ADD_SCALAR(job->up);
    ADD_SCALAR(job->down);
    ADD_SCALAR(job->front);
    ADD_SCALAR(job->back);
    ADD_OUTPUT(job->out, points, .typical = 1); // The seven terms can cancel.
    return (problem_work){.rows = size[0] * size[1]};
}

/** No weight is near 0, so a missing neighbour always shows. */
static float draw_weight(random_stream *r)
{
    const double size = draw_between(r, 0.25, 1);

    return (float)(draw_below(r, 2) == 0 ? size : -size);
}

static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    (void)kind;
    job->centre = draw_weight(r);
    job->left = draw_weight(r);
    job->right = draw_weight(r);
    job->up = draw_weight(r);
    job->down = draw_weight(r);
    job->front = draw_weight(r);
    job->back = draw_weight(r);
}

static double point(const problem_job *job, int z, int y, int x)
{
    if (z < 0 || z >= job->planes || y < 0 || y >= job->rows || x < 0 || x >= job->columns)
        return 0;
    return job->in[((size_t)z * job->rows + y) * job->columns + x];
}

/** `row` counts the rows of all planes. */
static void compute(const problem_job *job, size_t row)
{
    const int z = (int)(row / job->rows), y = (int)(row % job->rows);

    for (int x = 0; x < job->columns; x++)
        job->out[row * job->columns + x] =
            (float)(job->centre * point(job, z, y, x) + job->left * point(job, z, y, x - 1) +
                    job->right * point(job, z, y, x + 1) + job->up * point(job, z, y - 1, x) +
                    job->down * point(job, z, y + 1, x) + job->front * point(job, z - 1, y, x) +
                    job->back * point(job, z + 1, y, x));
}

PROBLEM(.sizes = {"planes", "rows", "columns"}, .describe = describe, .adapt_input = adapt_input,
        .compute = compute, .time_ignores_values = true)
