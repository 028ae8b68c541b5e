/**
 * @file
 * The arrays of the problem, its kinds of input, and its right answer.
 */
#include "problem/reference.h"
#include "problem.h"

enum { USUAL, ON_EDGES, ALL_LATE };

static problem_work describe(problem_job *job, const size_t *size)
{
    job->servers = (int)size[0];
    job->replies = (int)size[1];
    ADD_INPUT(job->time, size[0] * size[1]);
    ADD_SCALAR(job->limit);
    ADD_OUTPUT(job->late, size[0] * BINS);
    return (problem_work){.rows = size[0]};
}

static uint64_t draw_time(uint64_t limit, int kind, random_stream *r)
{
    if (kind == ON_EDGES) // The first time of a bin, or the time just before it.
        return limit + draw_below(r, BINS + 2) * BIN_WIDTH - draw_below(r, 2);
    if (kind == ALL_LATE)
        return UINT32_MAX - draw_below(r, UINT32_MAX - limit);
    if (draw_below(r, 8) == 0)
        return limit + draw_below(r, (uint64_t)(BINS + 1) * BIN_WIDTH);
    return draw_below(r, limit);
}

static void adapt_input(problem_job *job, int kind, random_stream *r)
{
    uint32_t *time = (uint32_t *)job->time;

    job->limit = 1 + (uint32_t)draw_below(r, 1000000);
    for (size_t i = 0; i < (size_t)job->servers * job->replies; i++)
        time[i] = (uint32_t)draw_time(job->limit, kind, r);
}

static void compute(const problem_job *job, size_t server)
{
    const uint32_t *time = job->time + server * job->replies;

    for (int reply = 0; reply < job->replies; reply++) {
        if (time[reply] < job->limit)
            continue;

        const uint32_t bin = (time[reply] - job->limit) / BIN_WIDTH;
        job->late[server * BINS + (bin < BINS ? bin : BINS - 1)]++;
    }
}

PROBLEM(.sizes = {"servers", "replies"}, .describe = describe,
        .inputs = {"logs with one late reply in eight", "times at the edges of the bins",
                   "logs in which all replies are very late"},
        .adapt_input = adapt_input, .compute = compute)
