/**
 * @file
 * The arrays of the problem, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

#include <math.h>

enum { RANDOM, SMALL_SUMS, LARGE_SUMS, CANCELLING, VERY_NEGATIVE };
enum { MAX_INPUTS = 16384 };

static problem_work describe(problem_job *job, const size_t *size)
{
    const size_t rows = size[0], outputs = size[1], inputs = size[2];
    const double terms = (double)(rows * outputs * inputs);

    job->rows = (int)rows;
    job->outputs = (int)outputs;
    job->inputs = (int)inputs;
    ADD_INPUT(job->x, rows * inputs);
    ADD_INPUT(job->weights, outputs * inputs);
    ADD_INPUT(job->bias, outputs);
    ADD_OUTPUT(job->y, rows * outputs, .error = 4e-3, .typical = 1);
    ADD_WORKSPACE(job->workspace, 4 * rows * outputs + (1 << 20));
    return (problem_work){.rows = rows, .operations = terms, .flops = 2 * terms};
}

static void scale(__half *values, size_t count, double factor)
{
    for (size_t i = 0; i < count; i++)
        values[i] = to_half(factor * from_half(values[i]));
}

/**
 * Fills the first half of each row with whole numbers from 1 to 15, and the second half with the
 * same numbers times `sign`. Any sum of their products is exact in float32.
 */
static void mirror(__half *values, size_t rows, size_t inputs, int sign, random_stream *r)
{
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < inputs / 2; i++) {
            const double value = (double)(1 + draw_below(r, 15));

            values[row * inputs + i] = to_half(value);
            values[row * inputs + inputs - 1 - i] = to_half(sign * value);
        }
    }
}

static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    __half *x = (__half *)job->x, *weights = (__half *)job->weights, *bias = (__half *)job->bias;
    const size_t rows = job->rows, outputs = job->outputs, inputs = job->inputs;

    if (kind == SMALL_SUMS) { // Most sums lie between -3 and 3, where GELU bends.
        scale(weights, outputs * inputs, 4 / sqrt((double)inputs));
    } else if (kind == LARGE_SUMS) {
        scale(x, rows * inputs, 16);
        scale(weights, outputs * inputs, 32 / sqrt((double)inputs));
    } else if (kind == CANCELLING) { // The sum climbs, and then falls back to the bias.
        mirror(x, rows, inputs, 1, r);
        mirror(weights, outputs, inputs, -1, r);
        for (size_t o = 0; o < outputs; o++)
            bias[o] = to_half((double)draw_below(r, 7) - 3);
    } else if (kind == VERY_NEGATIVE) { // In long rows, every third sum ends below -65504.
        for (size_t i = 0; i < rows * inputs; i++)
            x[i] = to_half(draw_between(r, 14, 16));
        scale(weights, outputs * inputs, 0.25 / sqrt((double)inputs));
        for (size_t o = 0; o < outputs; o += 3)
            for (size_t i = 0; i < inputs; i++)
                weights[o * inputs + i] = to_half(draw_between(r, -16, -14));
    }
}

static void compute(const problem_job *job, size_t row)
{
    const size_t outputs = job->outputs, inputs = job->inputs;
    float x[MAX_INPUTS];

    for (size_t i = 0; i < inputs; i++)
        x[i] = (float)from_half(job->x[row * inputs + i]);
    for (size_t o = 0; o < outputs; o++) {
        double sum = from_half(job->bias[o]);

        for (size_t i = 0; i < inputs; i++)
            sum += x[i] * from_half(job->weights[o * inputs + i]);
        job->y[row * outputs + o] = to_half(sum / 2 * (1 + erf(sum / sqrt(2))));
    }
}

PROBLEM(.sizes = {"rows", "outputs", "inputs"}, .describe = describe,
        .inputs = {"random values", "sums near zero", "sums far from zero",
                   "large terms that cancel", "sums far below zero"},
        .adapt_input = adapt_input, .compute = compute, .time_ignores_values = true)
