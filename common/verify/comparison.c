#include "verify/comparison.h"

#include "host/memory.h"
#include "verify/parallel.h"
#include "verify/random.h"
#include "verify/scalars.h"

#include <math.h>
#include <stdlib.h>

/** The multiply-adds that the reference may spend on whole rows, about a second's worth. */
#define REFERENCE_BUDGET 0x1p30

static size_t index_of(const problem *p, size_t row, size_t column)
{
    return row * (p->columns + p->padding) + column;
}

/** Marks the rows to compare in full: a sample, and those with a checksum that is off. */
static bool *choose_rows(const track *t, const problem *p, const operands *o, uint64_t seed)
{
    const double share =
        REFERENCE_BUDGET / ((double)p->rows * (double)p->columns * (double)p->terms);

    if (t->reference_checksums == NULL || share >= 1)
        return NULL;

    bool *chosen = allocate(p->rows, sizeof *chosen);
    double *weights = allocate(p->columns, sizeof *weights);
    double *checksums = allocate(p->rows, sizeof *checksums);

    // Whole weights keep the checksums of integers exact in float64. They stay below 2^53 for up
    // to 2^20 columns of outputs below 2^23.
    enum { LARGEST_WEIGHT = 1 << 10 };
    for (size_t column = 0; column < p->columns; column++)
        weights[column] = (double)(random_bits(seed, column) % LARGEST_WEIGHT + 1);
    t->reference_checksums(p, o, weights, checksums);

    const double tolerance =
        o->exact ? 0
                 : LARGEST_WEIGHT * p->error_bound * p->typical_output * sqrt((double)p->columns);
#pragma omp parallel for
    for (size_t row = 0; row < p->rows; row++) {
        const bool sampled = (double)random_bits(~seed, row) < share * 0x1p64;
        double checksum = 0;

        for (size_t column = 0; column < p->columns; column++)
            checksum +=
                weights[column] * scalar_get(p->shape.type, o->output, index_of(p, row, column));
        chosen[row] =
            sampled || row + 1 == p->rows || !(fabs(checksum - checksums[row]) <= tolerance);
    }
    free(weights);
    free(checksums);
    return chosen;
}

differences compare_with_reference(const track *t, const problem *p, const operands *o,
                                   uint64_t seed)
{
    bool *chosen = choose_rows(t, p, o, seed);
    differences all = {0};

#pragma omp parallel if (p->rows > 1 && p->rows * p->columns >= WORTH_THREADS)
    {
        double *expected = allocate(p->columns, sizeof *expected);
        differences mine = {0};

#pragma omp for
        for (size_t row = 0; row < p->rows; row++) {
            if (chosen != NULL && !chosen[row])
                continue;
            t->reference_row(p, o, row, expected);
            for (size_t column = 0; column < p->columns; column++) {
                const size_t index = index_of(p, row, column);

                differences_add(&mine, index, scalar_get(p->shape.type, o->output, index),
                                expected[column]);
            }
        }
#pragma omp critical
        differences_merge(&all, &mine);
        free(expected);
    }
    free(chosen);
    return all;
}

verdict judge_rows(const track *t, const problem *p, const operands *o)
{
    const bool is_large = p->input_counts[0] >= WORTH_THREADS;
    size_t first_wrong = SIZE_MAX;
    double error = 0;

#pragma omp parallel for if (is_large) reduction(min : first_wrong) reduction(max : error)
    for (size_t row = 0; row < p->rows; row++) {
        if (row > first_wrong)
            continue;

        const verdict v = t->judge_row(p, o, row);
        if (v.passed)
            error = fmax(error, v.error);
        else
            first_wrong = row;
    }
    return first_wrong < p->rows ? t->judge_row(p, o, first_wrong) : (verdict){true, error};
}

double relative_error(const differences *found, const problem *p)
{
    const double floor = (double)found->compared * p->typical_output * p->typical_output;

    return sqrt(found->squared_error / fmax(found->squared_reference, floor));
}
