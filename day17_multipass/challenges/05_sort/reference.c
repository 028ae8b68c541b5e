/**
 * @file
 * The arrays of the sort, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

#include <stdlib.h>

enum { RANDOM, TIES, HIGH_BITS, LOW_BITS, ALL_LARGEST };

static problem_work describe(problem_job *job, const size_t *size)
{
    job->count = (int)size[0];
    ADD_INPUT(job->keys, size[0]);
    ADD_INPUT(job->values, size[0]);
    ADD_OUTPUT(job->sorted_keys, size[0]);
    ADD_OUTPUT(job->sorted_values, size[0]);
    ADD_WORKSPACE(job->workspace, 32 * size[0] + (1 << 20));
    return (problem_work){.rows = 1};
}

/** The keys and the values start as random bits. */
static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    static const unsigned few_keys[] = {0, 1, 65536, 2147483647, 2147483648, UINT32_MAX};
    unsigned *keys = (unsigned *)job->keys, *values = (unsigned *)job->values;

    for (int i = 0; i < job->count && kind != RANDOM; i++) {
        keys[i] = kind == TIES        ? few_keys[draw_below(r, sizeof few_keys / sizeof *few_keys)]
                  : kind == HIGH_BITS ? keys[i] & 0xffc00000
                  : kind == LOW_BITS  ? keys[i] & 0x3ff
                                      : UINT32_MAX;
        values[i] = (unsigned)i; // So that a report shows where each pair came from.
    }
}

/** Moves the pairs into the order of one half of the key. Pairs that tie keep their order. */
static void sort_by_half(const unsigned *keys, const unsigned *values, unsigned *to_keys,
                         unsigned *to_values, int count, int shift)
{
    enum { HALVES = 1 << 16 };
    int next_place[HALVES + 1] = {0};

    for (int i = 0; i < count; i++)
        next_place[(keys[i] >> shift) % HALVES + 1]++;
    for (int half = 1; half < HALVES; half++)
        next_place[half] += next_place[half - 1];
    for (int i = 0; i < count; i++) {
        const int place = next_place[(keys[i] >> shift) % HALVES]++;

        to_keys[place] = keys[i];
        to_values[place] = values[i];
    }
}

/** The C library's qsort may reorder ties, and would take many seconds at the timed shape. */
static void compute(const problem_job *job, size_t row)
{
    unsigned *keys = calloc(2 * (size_t)job->count, sizeof *keys);

    (void)row;
    if (keys == NULL)
        abort();

    unsigned *values = keys + job->count;
    sort_by_half(job->keys, job->values, keys, values, job->count, 0);
    sort_by_half(keys, values, job->sorted_keys, job->sorted_values, job->count, 16);
    free(keys);
}

PROBLEM(.sizes = {"count"}, .describe = describe,
        .inputs = {"random keys", "six different keys, with many ties",
                   "keys that differ only in their top 10 bits",
                   "keys that differ only in their lowest 10 bits", "keys that are all 4294967295"},
        .adapt_input = adapt_input, .compute = compute)
