/**
 * @file
 * The `limits` track's shapes and reference.
 */
#include "driver/plan.h"
#include "limits.h"
#include "tracks/baselines.h"

static shape_list default_sizes(const step *s, const budget *b)
{
    const limit_step *details = s->details;

    return (shape_list){{{.size = {b->simulated ? 1 << 12 : details->count}}}, 1};
}

static shape_list edge_shapes(void)
{
    return (shape_list){{{{BLOCK_ELEMENTS}, 1}, {{(size_t)2 * BLOCK_ELEMENTS}, 1}}, 2};
}

static problem describe(const step *s, shape at)
{
    const limit_step *details = s->details;
    const size_t count = at.size[0];
    problem p = {.shape = at, .name = format("%zu", count), .unit = details->unit};

    if (count < BLOCK_ELEMENTS || count > (size_t)1 << 36 || (count & (count - 1)) != 0)
        p.refusal = format("the count must be a power of two from %d to 2^36", BLOCK_ELEMENTS);
    p.input_counts[0] = count;
    p.rows = count / BLOCK_ELEMENTS;
    p.columns = BLOCK_ELEMENTS;
    p.terms = plan_is_for_simulator() && details->rounds > PERIOD ? PERIOD : details->rounds;
    p.operations = (double)count * (double)p.terms;
    p.work = details->work > 0 ? details->work * p.operations : 1e3 * (double)p.terms;
    // The same few terms come again and again, so their roundings do not cancel.
    p.error_bound = 0x1p-24 * (double)p.terms;
    p.typical_output = 0.01 * (double)p.terms;
    return p;
}

static void run(const step *s, const problem *p, const operands *o)
{
    ((const limit_step *)s->details)
        ->run((limit_job){o->inputs[0], o->output, p->rows, p->terms, PERIOD, p->shape.tunable});
}

static void reference_row(const problem *p, const operands *o, size_t row, double *expected)
{
    const limit_step *details = p->step->details;
    const unsigned period = details->source != NULL ? PERIOD : 1;
    const float *x = o->inputs[0];

    for (size_t column = 0; column < p->columns; column++) {
        const size_t i = row * p->columns + column;
        double sum = 0;

        for (unsigned round = 0; round < period; round++)
            sum += x[details->source != NULL ? details->source(i, round, p->input_counts[0]) : i];
        expected[column] = sum * (double)p->terms / period;
    }
}

const track limits_track = {
    .name = "limits",
    .size_form = "a count",
    .dimensions = 1,
    .baseline = {"copy", time_copy},
    .counters = COUNTER(LAUNCHES) | COUNTER(GLOBAL_SECTORS) | COUNTER(SHARED_WAVEFRONTS) |
                COUNTER(LANE_SLOTS),
    .default_sizes = default_sizes,
    .edge_shapes = edge_shapes,
    .describe = describe,
    .run = run,
    .reference_row = reference_row,
};
