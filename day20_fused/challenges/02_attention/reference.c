/**
 * @file
 * The arrays of causal attention, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

#include <math.h>

enum { RANDOM, LARGE, RISING };
enum { MAX_HEAD_SIZE = 128 };

static problem_work describe(problem_job *job, const size_t *size)
{
    const size_t rows = size[0] * size[1], count = rows * size[2];
    const double pairs = (double)rows * (double)(size[1] + 1) / 2; // Of a query and a key it sees.
    const double flops = 4 * pairs * (double)size[2]; // Two multiply-adds for each column.

    job->heads = (int)size[0];
    job->tokens = (int)size[1];
    job->head_size = (int)size[2];
    ADD_INPUT(job->queries, count);
    ADD_INPUT(job->keys, count);
    ADD_INPUT(job->values, count);
    ADD_OUTPUT(job->out, count);
    ADD_WORKSPACE(job->workspace, 8 * count);
    // Even a head of one token costs an answer a whole tile, so it counts for more than its flops.
    return (problem_work){
        .rows = rows, .operations = flops + 0x1p17 * (double)size[0], .flops = flops};
}

/** The special kinds steer the scores through one column, whose product outweighs all others. */
static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    const size_t column = draw_below(r, job->head_size);

    for (size_t row = 0; row < (size_t)job->heads * job->tokens; row++) {
        __half *query = (__half *)job->queries + row * job->head_size;
        __half *key = (__half *)job->keys + row * job->head_size;

        // This gives random scores a standard deviation of 1.
        for (int c = 0; c < job->head_size; c++)
            query[c] = to_half(3 * from_half(query[c]));
        if (kind == LARGE) { // All scores of a query move up or down together, by up to 1093.
            query[column] = to_half(fmax(-128, fmin(draw_between(r, -160, 160), 128)));
            key[column] = to_half(8.54 * sqrt(job->head_size));
        }
        if (kind == RISING) { // Most queries' scores rise, gently or steeply. A fifth of them fall.
            query[column] = to_half(draw_between(r, -8, 32));
            key[column] = to_half(64.0 * (double)(row % job->tokens) / job->tokens);
        }
    }
}

static double score_of(const problem_job *job, const double *query, size_t key_row)
{
    const __half *key = job->keys + key_row * job->head_size;
    double sum = 0;

    for (int c = 0; c < job->head_size; c++)
        sum += query[c] * from_half(key[c]);
    return sum / sqrt(job->head_size);
}

static void compute(const problem_job *job, size_t row)
{
    const size_t first_row = row - row % job->tokens; // Token 0 of the same head.
    double query[MAX_HEAD_SIZE], sums[MAX_HEAD_SIZE] = {0}, largest = -INFINITY, total = 0;

    for (int c = 0; c < job->head_size; c++)
        query[c] = from_half(job->queries[row * job->head_size + c]);
    for (size_t j = first_row; j <= row; j++)
        largest = fmax(largest, score_of(job, query, j));
    for (size_t j = first_row; j <= row; j++) {
        const double weight = exp(score_of(job, query, j) - largest);

        total += weight;
        for (int c = 0; c < job->head_size; c++)
            sums[c] += weight * from_half(job->values[j * job->head_size + c]);
    }
    for (int c = 0; c < job->head_size; c++)
        job->out[row * job->head_size + c] = to_half(sums[c] / total);
}

PROBLEM(.sizes = {"heads", "tokens", "head_size"}, .describe = describe,
        .inputs = {"random numbers", "scores far above or below 0", "scores that keep rising"},
        .adapt_input = adapt_input, .compute = compute)
