/**
 * @file
 * The `reduce` track's shapes, inputs and reference.
 */
#include "cub_baseline.h"
#include "host/memory.h"
#include "reduce.h"

static shape_list default_sizes(const step *s, const budget *b)
{
    (void)s;
    return (shape_list){{{.size = {2048}}, {.size = {b->simulated ? 1 << 18 : b->elements}}}, 2};
}

static shape_list edge_shapes(void)
{
    // Around a float4, a warp, a block, a segment and a coarsened segment.
    static const size_t sums[] = {1,    2,    3,    5,    31,    33,    1023,  1025,
                                  2047, 2048, 2049, 4097, 32767, 32769, 65541, 100003};
    static const size_t others[] = {1, 7, 2049, 70001};
    shape_list edges = {0};

    for (size_t i = 0; i < COUNT_OF(sums); i++)
        edges.shapes[edges.count++] = (shape){{sums[i]}, 1};
    for (reduction op = PRODUCT; op < REDUCTION_COUNT; op++)
        for (size_t i = 0; i < COUNT_OF(others); i++)
            edges.shapes[edges.count++] = (shape){{others[i]}, 1, .op = op};
    return edges;
}

static problem describe(const step *s, shape at)
{
    const reduce_step *details = s->details;
    const size_t count = at.size[0];
    problem p = {.shape = at,
                 .name = format(at.op == SUM ? "%zu" : "%zu %s", count, reduction_name(at.op))};

    if (count < 1 || count > (size_t)1 << 40)
        p.refusal = "the count must be from 1 to 2^40";
    else if (details->sums_in_one_block && count > 2048)
        p.refusal = "one block has 1024 threads, and so at most 2048 elements";
    else if (details->sums_in_one_block && at.op != SUM)
        p.refusal = "it only adds; the other operators come with step 04";
    p.input_counts[0] = p.terms = count;
    p.rows = p.columns = 1;
    p.linearity = at.op == SUM ? LINEAR : NOT_LINEAR;
    p.consumes_input = details->consumes_input;
    p.operations = (double)count;

    // A sum's roundings come from its tree, and from a chain of at most one atomic for each 256
    // elements. In a product every multiplication counts. Either way they mostly cancel.
    const double roundings = at.op == SUM       ? 32 + (double)count / 256
                             : at.op == PRODUCT ? (double)count
                                                : 0;
    p.error_bound = 0x1p-24 * 4 * sqrt(roundings);
    p.typical_output = at.op == SUM ? 0.5 * sqrt((double)count) : 0x1p-10;
    return p;
}

static float adapted(reduction op, float value, size_t i, size_t count, bool exact)
{
    // No partial product may overflow, and each -1 that is left out must flip the sign.
    if (op == PRODUCT)
        return exact ? (i % (count / 32 + 1) == 0 ? -2.0F : -1.0F)
                     : 1 + value / (2 * sqrtf((float)count));

    // Some counts get both signs, and some -0, for which tricks with integer atomics go wrong.
    if (!exact && count % 3 == 2)
        return value;
    if (exact && count % 3 == 0 && i + 1 == count)
        return -0.0F;

    // Zero must not pass for the identity. On integers, the answer is the very last element.
    const float size = exact && i + 1 == count ? 1 : 2 + fabsf(value);
    return op == MINIMUM ? size : -size;
}

static void adapt_input(const problem *p, int which, void *scalars, bool exact)
{
    float *input = scalars;

    (void)which;
    for (size_t i = 0; p->shape.op != SUM && i < p->terms; i++)
        input[i] = adapted(p->shape.op, input[i], i, p->terms, exact);
}

static void run(const step *s, const problem *p, const operands *o)
{
    ((const reduce_step *)s->details)
        ->run((reduce_job){(float *)o->inputs[0], p->terms, o->output, p->shape.op,
                           p->shape.tunable});
}

static void reference_row(const problem *p, const operands *o, size_t row, double *expected)
{
    const reduction op = p->shape.op;
    const float *input = o->inputs[0];
    double total = input[row];

    for (size_t i = 1; i < p->terms; i++) {
        const double x = input[i];

        total = op == SUM       ? total + x
                : op == PRODUCT ? total * x
                : op == MINIMUM ? fmin(total, x)
                                : fmax(total, x);
    }
    *expected = total;
}

const track reduce_track = {
    .name = "reduce",
    .size_form = "a count",
    .dimensions = 1,
    .has_operators = true,
    .baseline = {"CUB", time_cub},
    .counters = COUNTER(GLOBAL_REQUESTS) | COUNTER(GLOBAL_LINES) | COUNTER(ATOMICS) |
                COUNTER(BARRIERS) | COUNTER(DIVERGENT_BRANCHES),
    .default_sizes = default_sizes,
    .edge_shapes = edge_shapes,
    .describe = describe,
    .adapt_input = adapt_input,
    .run = run,
    .reference_row = reference_row,
};
