/**
 * @file
 * The arrays of the problem, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

enum { RANDOM, WHOLE_NUMBERS };
enum { WEIGHTS = SIDE * SIDE };

static problem_work describe(problem_job *job, const size_t *size)
{
    const size_t pixels = size[0] * size[1];

    job->height = (int)size[0];
    job->width = (int)size[1];
    ADD_INPUT(job->image, pixels);
    ADD_INPUT(job->weights, WEIGHTS);
    // Terms can cancel, so the error is measured against the most that they can add up to.
    ADD_OUTPUT(job->blurred, pixels, .error = 8e-6, .typical = WEIGHTS);
    return (problem_work){.rows = size[0], .operations = (double)pixels * WEIGHTS};
}

/** The inputs hold random floats from -1 to 1 already. */
static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    float *image = (float *)job->image, *weights = (float *)job->weights;

    if (kind == WHOLE_NUMBERS) { // No term is small, so none can be lost unnoticed.
        for (size_t i = 0; i < (size_t)job->height * job->width; i++)
            image[i] = draw_below(r, 2) == 0 ? -1 : 1;
        for (int i = 0; i < WEIGHTS; i++)
            weights[i] = draw_below(r, 2) == 0 ? -1 : 1;
    }
}

static size_t nearest_inside(int index, int count)
{
    return index < 0 ? 0 : index >= count ? count - 1 : index;
}

static void compute(const problem_job *job, size_t row)
{
    for (int column = 0; column < job->width; column++) {
        double sum = 0;

        for (int i = 0; i < SIDE; i++) {
            for (int j = 0; j < SIDE; j++) {
                const size_t from_row = nearest_inside((int)row + i - RADIUS, job->height);
                const size_t from_column = nearest_inside(column + j - RADIUS, job->width);

                sum += (double)job->weights[i * SIDE + j] *
                       job->image[from_row * job->width + from_column];
            }
        }
        job->blurred[row * job->width + column] = (float)sum;
    }
}

PROBLEM(.sizes = {"height", "width"}, .describe = describe,
        .inputs = {"random pixels and weights", "pixels and weights of 1 and -1"},
        .adapt_input = adapt_input, .compute = compute, .time_ignores_values = true)
