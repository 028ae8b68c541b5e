#include "tracks/fwt_track.h"

#include "driver/track.h"
#include "timing/baselines.h"
#include "verify/fwt_reference.h"

#include <math.h>

enum { LARGEST_N = 40 }; // Of a vector, and of the whole batch: 4 TiB.

static shape_list default_sizes(const budget *b)
{
    // One length that a block can hold, and one that no block can.
    return (shape_list){{{.size = {12}}, {.size = {b->simulated ? 18 : 24}}}, 2};
}

static shape_list edge_shapes(void)
{
    // Batches on either side of a warp, a block and a tile, and one past a grid's height.
    shape_list edges = {{{{0}, 1},
                         {{0}, 4095},
                         {{0}, 4097},
                         {{1}, 1},
                         {{1}, 255},
                         {{1}, 257},
                         {{1}, 65537},
                         {{2}, 31},
                         {{2}, 65537},
                         {{3}, 33},
                         {{7}, 1},
                         {{7}, 33}},
                        12};

    for (size_t n = 2; n <= 20; n++)
        edges.shapes[edges.count++] = (shape){{n}, 3};
    return edges;
}

static problem describe(const step *s, shape at)
{
    const fwt_step *details = s->details;
    problem p = {.shape = at, .name = label_of("%zux2^%zu", at.batch, at.size[0])};

    if (at.size[0] > LARGEST_N || at.batch > (size_t)1 << (LARGEST_N - at.size[0])) {
        p.refusal = message_of("that is more than 2^%d elements", LARGEST_N);
        return p;
    }

    const int n = (int)at.size[0];
    const char *limit = details->limit != NULL ? details->limit(n) : NULL;
    if (limit != NULL || at.batch > INT32_MAX) {
        p.refusal = message_of(
            "%s", limit != NULL ? limit : "a grid has fewer than 2^31 blocks, and so has a batch");
        return p;
    }
    p.rows = at.batch;
    p.columns = p.terms = (size_t)1 << n;
    p.input_counts[0] = p.rows * p.columns;
    p.workspace_name = details->workspace_name;
    p.workspace_bytes =
        details->workspace_bytes != NULL ? details->workspace_bytes(n, at.batch) : 0;
    p.typical_output = 0.1;

    // Each stage rounds once, and so does the scale. In a long sum the roundings mostly cancel.
    const bool dense = details->algorithm == FWT_DENSE;
    p.error_bound = 0x1p-24 * (dense ? 4 * sqrt((double)p.terms) : n + 1);
    p.operations = (double)p.input_counts[0] * (dense ? (double)p.terms : fmax(n, 1));
    return p;
}

static fwt_job job_of(const problem *p, const operands *o)
{
    const int n = (int)p->shape.size[0];
    // Never 1, so that a step cannot forget it; a power of two where nothing may be rounded.
    const double scale = o->exact ? 0.25 : 0.9 * pow(2, -0.5 * n);

    return (fwt_job){o->inputs[0], o->output,    n, p->shape.batch, (float)scale,
                     o->workspace, p->shape.knob};
}

static void prepare(const step *s, const problem *p, const operands *o)
{
    const fwt_step *details = s->details;

    if (details->prepare != NULL)
        details->prepare(job_of(p, o));
}

static void run(const step *s, const problem *p, const operands *o)
{
    ((const fwt_step *)s->details)->run(job_of(p, o));
}

static void reference_row(const problem *p, const operands *o, size_t row, double *expected)
{
    const fwt_job job = job_of(p, o);

    for (size_t i = 0; i < p->columns; i++)
        expected[i] = (double)job.scale * job.x[row * p->columns + i];
    fwt_reference(expected, p->columns);
}

const track fwt_track = {
    .size_form = "N",
    .dimensions = 1,
    .has_batch = true,
    .closes_the_day = true,
    .baseline = {"copy", time_copy},
    .counters = COUNTER(LAUNCHES) | COUNTER(GLOBAL_SECTORS) | COUNTER(SHARED_WAVEFRONTS) |
                COUNTER(BANK_CONFLICTS) | COUNTER(BARRIERS),
    .default_sizes = default_sizes,
    .edge_shapes = edge_shapes,
    .describe = describe,
    .prepare = prepare,
    .run = run,
    .reference_row = reference_row,
};
