/**
 * @file
 * The arrays of the compaction, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

#include <float.h>

enum { HALF_KEPT, ALL_KEPT, NONE_KEPT, TIES, STRETCHES };

static problem_work describe(problem_job *job, const size_t *size)
{
    job->count = (int)size[0];
    ADD_INPUT(job->values, size[0]);
    ADD_SCALAR(job->threshold);
    ADD_OUTPUT(job->kept, size[0], .is_judged = true);
    ADD_OUTPUT(job->kept_count, 1);
    ADD_WORKSPACE(job->workspace, 16 * size[0] + 65536);
    // The input that is timed has all of its values read, and half of them written.
    return (problem_work){.moved_bytes = 1.5 * sizeof(float) * (double)size[0]};
}

/** The values start as random floats from -1 to 1. */
static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    static const float thresholds[] = {
        [HALF_KEPT] = 0, [ALL_KEPT] = -FLT_MAX, [NONE_KEPT] = 2, [TIES] = -3, [STRETCHES] = 5};
    float *values = (float *)job->values;

    job->threshold = thresholds[kind];
    for (int i = 0; i < job->count && kind == TIES; i++)
        values[i] = (float)draw_below(r, 7) - 5;
    // The first and the third quarter are kept whole, and nothing of the other two.
    for (int i = 0; i < job->count && kind == STRETCHES; i++)
        values[i] += (4LL * i / job->count) % 2 == 0 ? 10 : 0;
}

static void compute(const problem_job *job, size_t row)
{
    int kept_count = 0;

    (void)row;
    for (int i = 0; i < job->count; i++)
        if (job->values[i] > job->threshold)
            job->kept[kept_count++] = job->values[i];
    *job->kept_count = kept_count;
}

static const char *judge(const problem_job *found, const problem_job *right, size_t row)
{
    (void)row;
    for (int i = 0; i < *right->kept_count; i++)
        if (found->kept[i] != right->kept[i])
            return format("job.kept[%d] is %.9g, not %.9g", i, found->kept[i], right->kept[i]);
    return NULL;
}

PROBLEM(.sizes = {"count"}, .describe = describe,
        .inputs = {"random values of which about half are kept", "values that are all kept",
                   "values of which none is kept", "values that often equal the threshold",
                   "long stretches that are kept or dropped whole"},
        .adapt_input = adapt_input, .compute = compute, .judge = judge)
