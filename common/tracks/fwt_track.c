#include "tracks/fwt_track.h"

#include "host/memory.h"
#include "tracks/baselines.h"
#include "verify/fwt_reference.h"
#include "verify/on_device.h"
#include "verify/scalars.h"
#include "verify/track.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { LARGEST_N = 40 }; // Of a vector, and of the whole batch: 4 TiB.

static shape_list default_sizes(const step *s, const budget *b)
{
    (void)s;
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

static fwt_job job_of(const problem *p, const operands *o)
{
    const int n = (int)p->shape.size[0];
    // Never 1, so that a step cannot forget it; a power of two where nothing may be rounded.
    const double scale = facts_of(p->shape.type).is_integer ? 1
                         : o->exact                         ? 0.25
                                    : 0.9 * pow(2, o->is_constant ? -n : -0.5 * n);

    return (fwt_job){o->inputs[0],     o->output,    n, p->shape.batch, (float)scale, o->workspace,
                     p->shape.tunable, p->shape.type};
}

static const char *limit_of(const fwt_step *details, fwt_job job)
{
    const char *limit = details->limit != NULL ? details->limit(job.n) : NULL;

    if (limit == NULL && details->job_limit != NULL)
        limit = details->job_limit(job);
    if (limit == NULL && job.batch > INT32_MAX)
        limit = "a grid has fewer than 2^31 blocks, and so has a batch";
    return limit;
}

static void set_precision(problem *p, const fwt_step *details, fwt_job job)
{
    const type_facts type = facts_of(job.type);
    const bool is_narrow = type.scalar_bytes == 2; // These add in float32.
    const double unit = ldexp(1, is_narrow ? -FLT_MANT_DIG : -type.digits);

    // Each stage rounds once, and so does the scale. In a long sum the roundings mostly cancel.
    p->error_bound =
        type.is_integer
            ? 0
            : unit * (details->algorithm == FWT_DENSE ? 4 * sqrt((double)p->terms) : job.n + 1);
    // One rounding to b bits is 0.43 * 2^-b in the mean, and r of them are sqrt(r) times that.
    if (is_narrow)
        p->error_bound += ldexp(1, -type.digits);
    if (details->kept_bits != NULL) {
        p->error_bound += ldexp(2, -details->kept_bits(job));
        p->exact_digits = (int)fmin(details->kept_bits(job), type.digits);
    }
    p->typical_output = 0.1;
}

static problem describe(const step *s, shape at)
{
    const fwt_step *details = s->details;
    problem p = {.shape = at, .name = format("%zux2^%zu", at.batch, at.size[0])};

    if (at.size[0] > LARGEST_N || at.batch > (size_t)1 << (LARGEST_N - at.size[0])) {
        p.refusal = format("that is more than 2^%d elements", LARGEST_N);
        return p;
    }

    const fwt_job job = job_of(&p, &(operands){0});
    const char *limit = limit_of(details, job);
    if (limit != NULL) {
        p.refusal = format("%s", limit);
        return p;
    }
    p.rows = at.batch;
    p.terms = (size_t)1 << job.n;
    p.columns = p.terms * facts_of(at.type).scalars;
    p.input_counts[0] = p.rows * p.columns;
    p.input_columns[0] = p.columns;
    p.linearity = BUTTERFLIES;
    p.workspace_name = details->workspace_name;
    p.workspace_bytes = details->workspace_bytes != NULL ? details->workspace_bytes(job) : 0;
    p.operations = (double)p.input_counts[0] *
                   (details->algorithm == FWT_DENSE ? (double)p.terms : fmax(job.n, 1));
    set_precision(&p, details, job);
    return p;
}

static type_set types_of(const step *s)
{
    return ((const fwt_step *)s->details)->types;
}

static void open_or_close(const step *s, const problem *p, const operands *o, bool opens)
{
    const fwt_step *details = s->details;

    if (details->open != NULL)
        (opens ? details->open : details->close)(job_of(p, o));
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

static double scale_of(const problem *p, const operands *o)
{
    return job_of(p, o).scale;
}

static void reference_row(const problem *p, const operands *o, size_t row, double *expected)
{
    const fwt_job job = job_of(p, o);
    const size_t parts = facts_of(job.type).scalars;
    long double *values = allocate(p->terms, sizeof *values);

    for (size_t part = 0; part < parts; part++) {
        for (size_t i = 0; i < p->terms; i++)
            values[i] = scalar_get(job.type, job.x, row * p->columns + i * parts + part);
        fwt_reference(values, p->terms);
        for (size_t i = 0; i < p->terms; i++)
            expected[i * parts + part] = (double)(job.scale * values[i]);
    }
    free(values);
}

static differences compare_on_device(const problem *p, const operands *o, int piece_bits)
{
    const fwt_job job = job_of(p, o);

    return device_compare_with_fwt(
        (fwt_claim){job.type, job.x, job.y, output_count(p), job.n, job.scale}, piece_bits);
}

const track fwt_track = {
    .name = "fwt",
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
    .types_of = types_of,
    .open_or_close = open_or_close,
    .prepare = prepare,
    .run = run,
    .scale_of = scale_of,
    .reference_row = reference_row,
    .compare_on_device = compare_on_device,
};
