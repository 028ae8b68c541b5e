/**
 * @file
 * The `hopper` track's shapes and reference.
 */
#include "hopper.h"
#include "host/memory.h"
#include "tracks/baselines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SIDE = 1 << 20 };

static shape_list default_sizes(const step *s, const budget *b)
{
    const size_t side = b->simulated ? 256 : 4096;

    (void)s;
    return (shape_list){{{.size = {side, side, side}}}, 1};
}

static shape_list edge_shapes(void)
{
    static const size_t sizes[][MAX_DIMENSIONS] = {
        {1, 1, 1},       {3, 5, 7},    {127, 255, 63}, // Less than a tile.
        {129, 9, 65},    {9, 257, 64}, {257, 129, 17}, // One more than a tile, or than two.
        {17, 15, 577},                                 // More than twice round a ring of stages.
        {2049, 257, 1},                                // A whole band of patches, and a short one.
        {513, 1, 193},   // More patches than the exercises' card has SMs, each a whole lap long.
        {16897, 1, 193}, // The same for an H100.
    };
    shape_list edges = {.count = COUNT_OF(sizes)};

    for (size_t i = 0; i < edges.count; i++)
        edges.shapes[i] = (shape){{sizes[i][0], sizes[i][1], sizes[i][2]}, 1};
    return edges;
}

static problem describe(const step *s, shape at)
{
    const size_t m = at.size[0], n = at.size[1], k = at.size[2];
    problem p = {.shape = at, .name = format("%zux%zux%zu", m, n, k)};

    (void)s;
    for (int d = 0; d < MAX_DIMENSIONS; d++) {
        if (at.size[d] < 1 || at.size[d] > LONGEST_SIDE) {
            p.refusal = format("M, N and K must be from 1 to %d", LONGEST_SIDE);
            return p;
        }
    }
    for (int input = 0; input < MAX_INPUTS; input++) {
        p.input_columns[input] = k;
        p.input_padding[input] = -k % PIECE;
        p.input_counts[input] = at.size[input] * (k + p.input_padding[input]);
    }
    p.rows = m;
    p.columns = n;
    p.padding = -n % PIECE;
    p.terms = k;
    p.linearity = BILINEAR;
    p.operations = p.work = 2 * (double)m * (double)n * (double)k;
    p.unit = "GFLOP/s";
    // One rounding to bfloat16 at the end, and the k roundings of a float32 sum, which mostly
    // cancel.
    p.error_bound = 0x1p-8 + 0x1p-24 * 4 * sqrt((double)k);
    p.typical_output = 0.3 * sqrt((double)k);
    return p;
}

static hopper_job job_of(const problem *p, const operands *o)
{
    return (hopper_job){.a = o->inputs[0],
                        .b = o->inputs[1],
                        .c = o->output,
                        .m = (unsigned)p->rows,
                        .n = (unsigned)p->columns,
                        .k = (unsigned)p->terms,
                        .input_pitch = p->terms + p->input_padding[0],
                        .output_pitch = p->columns + p->padding};
}

static void zero_the_padding(const problem *p, int which, void *input, bool exact)
{
    const size_t padding = p->input_padding[which], pitch = p->terms + padding;

    (void)exact;
    for (size_t line = 0; line < p->shape.size[which]; line++)
        memset((bfloat16 *)input + line * pitch + p->terms, 0, padding * sizeof(bfloat16));
}

static void run(const step *s, const problem *p, const operands *o)
{
    ((const hopper_step *)s->details)->run(job_of(p, o));
}

static double value_of(bfloat16 element)
{
    const uint32_t bits = (uint32_t)element << 16;
    float value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

static void reference_row(const problem *p, const operands *o, size_t row, double *expected)
{
    const hopper_job job = job_of(p, o);
    const bfloat16 *a_row = job.a + row * job.input_pitch;

    for (size_t column = 0; column < job.n; column++) {
        const bfloat16 *b_column = job.b + column * job.input_pitch;
        double sum = 0;

        for (size_t term = 0; term < job.k; term++)
            sum += value_of(a_row[term]) * value_of(b_column[term]);
        expected[column] = sum;
    }
}

/** Freivalds' trick: (A B) w = A (B w), and the right side needs no matrix product. */
static void reference_checksums(const problem *p, const operands *o, const double *weights,
                                double *checksums)
{
    const hopper_job job = job_of(p, o);
    double *weighted_b = allocate(job.k, sizeof *weighted_b);

    for (size_t column = 0; column < job.n; column++)
        for (size_t term = 0; term < job.k; term++)
            weighted_b[term] += value_of(job.b[column * job.input_pitch + term]) * weights[column];
    for (size_t row = 0; row < job.m; row++) {
        checksums[row] = 0;
        for (size_t term = 0; term < job.k; term++)
            checksums[row] += value_of(job.a[row * job.input_pitch + term]) * weighted_b[term];
    }
    free(weighted_b);
}

const track hopper_track = {
    .name = "hopper",
    .size_form = "MxNxK",
    .dimensions = 3,
    .closes_the_day = true,
    .type = BFLOAT16,
    .baseline = {"cuBLAS", time_bfloat16_gemm},
    .counters = COUNTER(GLOBAL_REQUESTS) | COUNTER(SHARED_WAVEFRONTS) | COUNTER(BARRIERS) |
                COUNTER(BULK_READ_BYTES),
    .default_sizes = default_sizes,
    .edge_shapes = edge_shapes,
    .describe = describe,
    .adapt_input = zero_the_padding,
    .run = run,
    .reference_row = reference_row,
    .reference_checksums = reference_checksums,
};
