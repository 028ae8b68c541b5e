/**
 * @file
 * The arrays of the problem, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

#include <math.h>

enum { RANDOM, ALL_SIZES, WITH_ZEROS };

static problem_work describe(problem_job *job, const size_t *size)
{
    job->count = (int)size[0];
    ADD_INPUT(job->signal, 2 * size[0]);
    ADD_OUTPUT(job->polar, 2 * size[0], .typical = 180);
    return (problem_work){.rows = size[0]};
}

static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    float *signal = (float *)job->signal;

    for (size_t i = 0; i < 2 * (size_t)job->count && kind != RANDOM; i++) {
        if (kind == ALL_SIZES)
            signal[i] *= (float)pow(10, draw_between(r, -9, 6));
        else if (draw_below(r, 2) == 0)
            signal[i] = i % 2 == 1 && signal[i] < 0 ? -0.0F : 0.0F; // An im keeps its sign.
    }
}

static void compute(const problem_job *job, size_t k)
{
    const double re = job->signal[2 * k], im = job->signal[2 * k + 1];

    job->polar[2 * k] = (float)(20 * log10(sqrt(re * re + im * im + 1e-12)));
    job->polar[2 * k + 1] = (float)(atan2(im, re) * 180 / M_PI);
}

PROBLEM(.sizes = {"count"}, .describe = describe,
        .inputs = {"random numbers", "very small and very large numbers",
                   "numbers with parts that are 0"},
        .adapt_input = adapt_input, .compute = compute)
