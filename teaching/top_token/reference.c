/**
 * @file
 * The arrays of the problem, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

#include <math.h>

enum { RANDOM, TIES };

static problem_work describe(problem_job *job, const size_t *size)
{
    job->rows = (int)size[0];
    job->tokens = (int)size[1];
    ADD_INPUT(job->scores, size[0] * size[1]);
    ADD_SCALAR(job->temperature);
    ADD_OUTPUT(job->token, size[0], .is_judged = true);
    ADD_OUTPUT(job->probability, size[0], .error = 1e-4);
    return (problem_work){.rows = size[0]};
}

static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    float *scores = (float *)job->scores;

    job->temperature = (float)draw_between(r, 0.5, 2);
    for (size_t i = 0; i < (size_t)job->rows * job->tokens && kind == TIES; i++)
        scores[i] = (float)(500 + draw_below(r, 4));
}

static void compute(const problem_job *job, size_t row)
{
    const float *scores = job->scores + row * job->tokens;
    int top = 0;
    double sum = 0;

    for (int i = 1; i < job->tokens; i++)
        top = scores[i] > scores[top] ? i : top;
    for (int i = 0; i < job->tokens; i++)
        sum += exp((double)(scores[i] - scores[top]) / job->temperature);
    job->token[row] = top;
    job->probability[row] = (float)(1 / sum);
}

static const char *judge(const problem_job *found, const problem_job *right, size_t row)
{
    const float *scores = found->scores + row * found->tokens;
    const int token = found->token[row];

    if (token >= 0 && token < found->tokens && scores[token] == scores[right->token[row]])
        return NULL;
    return format("job.token[%zu] is %d, which is no column with that row's largest score", row,
                  token);
}

PROBLEM(.sizes = {"rows", "tokens"}, .describe = describe,
        .inputs = {"random scores", "large scores with many ties"}, .adapt_input = adapt_input,
        .compute = compute, .judge = judge)
