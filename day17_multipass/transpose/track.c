/**
 * @file
 * The `transpose` track's shapes and reference.
 */
#include "tracks/baselines.h"
#include "transpose.h"

enum { MAX_ROWS = 65535 * 32 };

static shape_list default_sizes(const step *s, const budget *b)
{
    const size_t side = b->simulated ? 256 : 8192;

    (void)s;
    return (shape_list){{{.size = {side, side}}}, 1};
}

static shape_list edge_shapes(void)
{
    return (shape_list){{{{1, 1}, 1},
                         {{1, 70}, 1},
                         {{70, 1}, 1},
                         {{31, 33}, 1},
                         {{33, 31}, 1},
                         {{32, 32}, 1},
                         {{63, 65}, 1},
                         {{65, 63}, 1},
                         {{64, 128}, 1},
                         {{200, 131}, 1}},
                        10};
}

static problem describe(const step *s, shape at)
{
    const size_t rows = at.size[0], columns = at.size[1];
    problem p = {.shape = at, .name = format("%zux%zu", rows, columns)};

    (void)s;
    if (rows < 1 || rows > MAX_ROWS || columns < 1 || columns > UINT32_MAX) {
        p.refusal = format(
            "a grid is at most 65535 tiles high: R must be from 1 to %d, and C from 1 to 2^32 - 1",
            MAX_ROWS);
        return p;
    }
    p.input_counts[0] = 2 * rows * columns;
    p.input_columns[0] = 2 * columns;
    p.linearity = LINEAR;
    p.rows = columns;
    p.columns = 2 * rows;
    p.terms = 1;
    p.operations = (double)p.input_counts[0];
    p.typical_output = 0.1; // And the bound stays 0: nothing is rounded.
    return p;
}

static void run(const step *s, const problem *p, const operands *o)
{
    ((const transpose_step *)s->details)
        ->run((transpose_job){(const float2 *)o->inputs[0], (float2 *)o->output, p->shape.size[0],
                              p->shape.size[1]});
}

static void reference_row(const problem *p, const operands *o, size_t row, double *expected)
{
    for (size_t i = 0; i < p->shape.size[0]; i++) {
        const float *z = (const float *)o->inputs[0] + 2 * (i * p->shape.size[1] + row);

        expected[2 * i] = z[0];
        expected[2 * i + 1] = -z[1];
    }
}

const track transpose_track = {
    .name = "transpose",
    .size_form = "RxC",
    .dimensions = 2,
    .type = COMPLEX64,
    .baseline = {"copy", time_copy},
    .library = {"cublasCgeam", time_cgeam},
    .counters = COUNTER(GLOBAL_SECTORS) | COUNTER(SHARED_WAVEFRONTS) | COUNTER(BANK_CONFLICTS) |
                COUNTER(BARRIERS) | COUNTER(LANE_SLOTS),
    .default_sizes = default_sizes,
    .edge_shapes = edge_shapes,
    .describe = describe,
    .run = run,
    .reference_row = reference_row,
};
