#include "verify/comparison.h"

#include "host/memory.h"
#include "verify/parallel.h"
#include "verify/random.h"

#include <math.h>
#include <stdlib.h>

/** The multiply-adds that the reference may spend on whole rows, about a second's worth. */
#define REFERENCE_BUDGET 0x1p30

typedef struct {
    double squared_error, squared_reference;
    size_t compared, different;
    worst_element worst;
} tally;

static bool is_worse(const worst_element *a, const worst_element *b)
{
    return a->distance > b->distance || (a->distance == b->distance && a->row < b->row);
}

static void tally_row(tally *sum, const float *found, const double *expected, size_t row,
                      size_t columns)
{
    for (size_t column = 0; column < columns; column++) {
        const double difference = found[column] - expected[column];
        const double distance = isnan(difference) ? INFINITY : fabs(difference);

        sum->squared_error += difference * difference;
        sum->squared_reference += expected[column] * expected[column];
        sum->different += distance > 0;
        if (distance > sum->worst.distance)
            sum->worst = (worst_element){distance, row, column, found[column], expected[column]};
    }
    sum->compared += columns;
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
            checksum += weights[column] * o->output[row * p->columns + column];
        chosen[row] =
            sampled || row + 1 == p->rows || !(fabs(checksum - checksums[row]) <= tolerance);
    }
    free(weights);
    free(checksums);
    return chosen;
}

comparison compare_with_reference(const track *t, const problem *p, const operands *o,
                                  uint64_t seed)
{
    bool *chosen = choose_rows(t, p, o, seed);
    tally all = {0};

#pragma omp parallel if (p->rows > 1 && p->rows * p->columns >= WORTH_THREADS)
    {
        double *expected = allocate(p->columns, sizeof *expected);
        tally mine = {0};

#pragma omp for
        for (size_t row = 0; row < p->rows; row++) {
            if (chosen == NULL || chosen[row]) {
                t->reference_row(p, o, row, expected);
                tally_row(&mine, o->output + row * p->columns, expected, row, p->columns);
            }
        }
#pragma omp critical
        {
            all.squared_error += mine.squared_error;
            all.squared_reference += mine.squared_reference;
            all.compared += mine.compared;
            all.different += mine.different;
            if (is_worse(&mine.worst, &all.worst))
                all.worst = mine.worst;
        }
        free(expected);
    }
    free(chosen);

    const double floor = (double)all.compared * p->typical_output * p->typical_output;
    return (comparison){sqrt(all.squared_error / fmax(all.squared_reference, floor)), all.compared,
                        all.different, all.worst};
}
