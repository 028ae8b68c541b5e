/**
 * @file
 * The arrays of the problem, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

enum { RANDOM, EXTREMES, HALFWAY };

static problem_work describe(problem_job *job, const size_t *size)
{
    const size_t pixels = size[0] * size[1];

    job->height = (int)size[0];
    job->width = (int)size[1];
    ADD_INPUT(job->rgb, 3 * pixels);
    ADD_OUTPUT(job->grey, pixels);
    return (problem_work){.rows = size[0]};
}

static int weighted_sum(const uint8_t *pixel)
{
    return RED_WEIGHT * pixel[0] + GREEN_WEIGHT * pixel[1] + BLUE_WEIGHT * pixel[2];
}

/** The image holds random bytes already. */
static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    const size_t pixels = (size_t)job->height * job->width;
    uint8_t *rgb = (uint8_t *)job->rgb;

    if (kind == EXTREMES)
        for (size_t i = 0; i < 3 * pixels; i++)
            rgb[i] = draw_below(r, 2) == 0 ? 0 : 255;

    // Blue's weight is odd, so exactly one of its 256 values gives the remainder that we want.
    if (kind == HALFWAY)
        for (uint8_t *pixel = rgb; pixel < rgb + 3 * pixels; pixel += 3)
            while (weighted_sum(pixel) % TOTAL_WEIGHT != TOTAL_WEIGHT / 2)
                pixel[2]++;
}

static void compute(const problem_job *job, size_t row)
{
    for (size_t i = row * job->width; i < (row + 1) * job->width; i++)
        job->grey[i] = (weighted_sum(job->rgb + 3 * i) + TOTAL_WEIGHT / 2) / TOTAL_WEIGHT;
}

PROBLEM(.sizes = {"height", "width"}, .describe = describe,
        .inputs = {"random colours", "colours made of 0 and 255",
                   "colours halfway between two greys"},
        .adapt_input = adapt_input, .compute = compute, .time_ignores_values = true)
