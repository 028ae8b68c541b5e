/**
 * @file
 * The arrays of the problem, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "host/memory.h"
#include "problem.h"

#include <stdlib.h>

enum { ONE_DIGIT, WHOLE_RANGE, LARGEST };
enum { LARGEST_N_BY_DEFINITION = 10 };

static problem_work describe(problem_job *job, const size_t *size)
{
    const size_t length = (size_t)1 << size[0];

    job->n = (int)size[0];
    ADD_INPUT(job->a, length);
    ADD_INPUT(job->b, length);
    ADD_OUTPUT(job->c, length);
    return (problem_work){.operations = (double)length * job->n};
}

/** A whole number from `-limit` to `limit`. */
static int32_t draw_within(random_stream *r, int64_t limit)
{
    return (int32_t)((int64_t)draw_below(r, 2 * limit + 1) - limit);
}

static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    const int32_t limit = kind == ONE_DIGIT ? 9 : (1 << (31 - job->n)) - 1;
    int32_t *a = (int32_t *)job->a, *b = (int32_t *)job->b;

    // Where all elements of a vector are equal, nothing cancels, and every sum is at its largest.
    const int32_t all_of_a = draw_below(r, 2) == 0 ? -limit : limit;
    const int32_t all_of_b = draw_below(r, 2) == 0 ? -limit : limit;

    for (size_t i = 0; i < (size_t)1 << job->n; i++) {
        a[i] = kind == LARGEST ? all_of_a : draw_within(r, limit);
        b[i] = kind == LARGEST ? all_of_b : draw_within(r, limit);
    }
}

static void convolve_by_definition(const problem_job *job, size_t length)
{
    for (size_t k = 0; k < length; k++)
        for (size_t i = 0; i < length; i++)
            job->c[k] += (int64_t)job->a[i] * job->b[i ^ k];
}

static void transform(int64_t *x, size_t length)
{
    for (size_t distance = 1; distance < length; distance *= 2) {
        for (size_t i = 0; i < length; i++) {
            if ((i & distance) == 0) {
                const int64_t low = x[i], high = x[i + distance];

                x[i] = low + high;
                x[i + distance] = low - high;
            }
        }
    }
}

static void convolve_by_transforms(const problem_job *job, size_t length)
{
    int64_t *c = job->c, *other = allocate(length, sizeof(int64_t));

    for (size_t i = 0; i < length; i++) {
        c[i] = job->a[i];
        other[i] = job->b[i];
    }
    transform(c, length);
    transform(other, length);
    for (size_t i = 0; i < length; i++)
        c[i] *= other[i];
    transform(c, length);
    for (size_t i = 0; i < length; i++)
        c[i] /= (int64_t)length;
    free(other);
}

/** The whole output is one row. */
static void compute(const problem_job *job, size_t row)
{
    (void)row;
    if (job->n <= LARGEST_N_BY_DEFINITION)
        convolve_by_definition(job, (size_t)1 << job->n);
    else
        convolve_by_transforms(job, (size_t)1 << job->n);
}

PROBLEM(.sizes = {"n"}, .describe = describe,
        .inputs = {"numbers from -9 to 9", "numbers from the whole range",
                   "numbers at the end of the range"},
        .adapt_input = adapt_input, .compute = compute, .time_ignores_values = true)
