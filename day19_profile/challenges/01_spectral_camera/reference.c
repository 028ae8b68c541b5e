/**
 * @file
 * The arrays of the problem, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

#include <math.h>

enum { ALL_BANDS, ONE_BAND };

static problem_work describe(problem_job *job, const size_t *size)
{
    job->pixels = (int)size[0];
    ADD_INPUT(job->light, size[0] * BANDS);
    ADD_INPUT(job->response, (size_t)BANDS * COLOURS);
    ADD_OUTPUT(job->colour, size[0] * COLOURS, .typical = 2); // A pixel's terms can cancel.
    return (problem_work){.rows = size[0]};
}

static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    for (size_t pixel = 0; pixel < (size_t)job->pixels; pixel++) {
        float *light = (float *)job->light + pixel * BANDS;
        const int lit_band = (int)draw_below(r, BANDS);

        for (int band = 0; band < BANDS; band++)
            light[band] = kind == ALL_BANDS ? fabsf(light[band]) : (float)(band == lit_band);
    }
}

static void compute(const problem_job *job, size_t pixel)
{
    for (int c = 0; c < COLOURS; c++) {
        double sum = 0;

        for (int band = 0; band < BANDS; band++)
            sum += (double)job->light[pixel * BANDS + band] * job->response[band * COLOURS + c];
        job->colour[pixel * COLOURS + c] = (float)sum;
    }
}

PROBLEM(.sizes = {"pixels"}, .describe = describe,
        .inputs = {"random light", "light in one band of each pixel"}, .adapt_input = adapt_input,
        .compute = compute, .time_ignores_values = true)
