/**
 * @file
 * The arrays of the problem, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

#include <math.h>

enum { RANDOM, FEW_TERMS, ONE_SIGN };
enum { CODES_IN_WORD = 8 };

static problem_work describe(problem_job *job, const size_t *size)
{
    const size_t rows = size[0], columns = size[1], scales = rows * columns / GROUP;

    job->rows = (int)rows;
    job->columns = (int)columns;
    ADD_INPUT(job->codes, rows * columns / CODES_IN_WORD);
    ADD_INPUT(job->scales, scales);
    ADD_INPUT(job->x, columns);
    ADD_OUTPUT(job->y, rows, .is_judged = true);
    ADD_WORKSPACE(job->workspace, 16 * columns + 4 * scales + (1 << 20));
    return (problem_work){.rows = rows, .operations = (double)(rows * columns)};
}

static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    uint32_t *codes = (uint32_t *)job->codes;
    __half *scales = (__half *)job->scales, *x = (__half *)job->x;
    const size_t columns = job->columns, weights = job->rows * columns;

    for (size_t i = 0; i < weights / GROUP; i++) {
        const int sign = kind != ONE_SIGN && draw_below(r, 2) == 0 ? -1 : 1;
        const double least = kind == ONE_SIGN ? 0.875 : 1.0 / 64;

        scales[i] = to_half(sign * draw_between(r, least, 1));
    }
    if (kind == FEW_TERMS) { // The first, the last and about eight more: none may be lost.
        for (size_t c = 0; c < columns; c++)
            if (c > 0 && c < columns - 1 && draw_below(r, columns) >= 8)
                x[c] = to_half(0);
    } else if (kind == ONE_SIGN) { // Even 1024 terms add up to more than the largest float16.
        for (size_t i = 0; i < weights / CODES_IN_WORD; i++)
            codes[i] |= 0xEEEEEEEE; // Every code is 14 or 15.
        for (size_t c = 0; c < columns; c++)
            x[c] = to_half(draw_between(r, 14, 16));
    }
}

static void compute(const problem_job *job, size_t row)
{
    const size_t columns = job->columns;
    double sum = 0;

    for (size_t start = 0; start < columns; start += GROUP) {
        const double scale = from_half(job->scales[(row * columns + start) / GROUP]);

        for (size_t c = start; c < start + GROUP; c++) {
            const uint32_t word = job->codes[(row * columns + c) / CODES_IN_WORD];
            const int code = (int)(word >> (4 * (c % CODES_IN_WORD))) & 15;

            sum += scale * (code - 8) * from_half(job->x[c]);
        }
    }
    job->y[row] = (float)sum;
}

/** How large a row's sum would typically be, if all its codes were as far from 8 as can be. */
static double size_of_row(const problem_job *job, size_t row)
{
    const size_t columns = job->columns;
    double squares = 0;

    for (size_t start = 0; start < columns; start += GROUP) {
        const double scale = from_half(job->scales[(row * columns + start) / GROUP]);

        for (size_t c = start; c < start + GROUP; c++) {
            const double term = scale * 8 * from_half(job->x[c]);

            squares += term * term;
        }
    }
    return sqrt(squares);
}

static const char *judge(const problem_job *found, const problem_job *right, size_t row)
{
    const double y = found->y[row], wanted = right->y[row];
    const double allowed = TOLERANCE * (fabs(wanted) + size_of_row(found, row));

    if (fabs(y - wanted) <= allowed)
        return NULL;
    if (isnan(y))
        return format("job.y[%zu] is NaN. Was it never written, or read before it was written?",
                      row);
    return format("job.y[%zu] is %.7g, not %.7g, and may be off by %.2g", row, y, wanted, allowed);
}

PROBLEM(.sizes = {"rows", "columns"}, .describe = describe,
        .inputs = {"random values", "an x that is mostly zero", "large terms of one sign"},
        .adapt_input = adapt_input, .compute = compute, .judge = judge, .time_ignores_values = true)
