/**
 * @file
 * The `basics` track's shapes and reference.
 */
#include "basics.h"
#include "host/memory.h"
#include "tracks/baselines.h"

/** A grid is at most 65535 blocks high, and these steps number their threads in 32 bits. */
enum { MAX_ROWS = 65535, MAX_LENGTH = 1 << 30 };

static shape_list default_sizes(const step *s, const budget *b)
{
    const basics_step *details = s->details;
    const size_t side = b->simulated ? 256 : 4096;

    if (details->max_length > 0)
        return (shape_list){{{.size = {1, details->max_length}}}, 1};
    if (details->max_rows > 0)
        return (shape_list){{{.size = {1, side * side}}}, 1};
    return (shape_list){{{.size = {side, side}}}, 1};
}

static shape_list edge_shapes(void)
{
    // Around a warp and the usual sizes of a block, as vectors and then as matrices.
    static const size_t sizes[][2] = {
        {1, 1},    {1, 5},    {1, 31},    {1, 33}, {1, 255}, {1, 257}, {1, 1000}, {1, 1024},
        {1, 1025}, {1, 5000}, {1, 70001}, {2, 3},  {7, 33},  {9, 31},  {70, 1},   {33, 1030},
    };
    shape_list edges = {.count = COUNT_OF(sizes)};

    for (size_t i = 0; i < edges.count; i++)
        edges.shapes[i] = (shape){{sizes[i][0], sizes[i][1]}, 1};
    return edges;
}

static problem describe(const step *s, shape at)
{
    const basics_step *details = s->details;
    const size_t rows = at.size[0], length = at.size[1];
    const size_t max_rows = details->max_rows > 0 ? details->max_rows : MAX_ROWS;
    const size_t max_length = details->max_length > 0 ? details->max_length : MAX_LENGTH;
    problem p = {.shape = at, .name = format("%zux%zu", rows, length)};

    if (rows < 1 || rows > max_rows || length < 1 || length > max_length) {
        p.refusal = format("this step takes shapes from 1x1 to %zux%zu", max_rows, max_length);
        return p;
    }
    p.input_counts[0] = rows * length;
    p.input_counts[1] = p.input_columns[0] = length;
    p.linearity = LINEAR;
    p.rows = rows;
    p.columns = length;
    p.terms = 2;
    p.operations = (double)p.input_counts[0];
    p.error_bound = 0x1p-24; // One addition rounds once.
    p.typical_output = 0.5;
    return p;
}

static void run(const step *s, const problem *p, const operands *o)
{
    ((const basics_step *)s->details)
        ->run((basics_job){o->inputs[0], o->inputs[1], o->output, p->rows, p->columns});
}

static void reference_row(const problem *p, const operands *o, size_t row, double *expected)
{
    const float *a = o->inputs[0], *b = o->inputs[1];

    for (size_t j = 0; j < p->columns; j++)
        expected[j] = (double)a[row * p->columns + j] + b[j];
}

const track basics_track = {
    .name = "basics",
    .size_form = "RxC",
    .dimensions = 2,
    .has_host_arrays = true,
    .baseline = {"link", time_upload},
    .counters = COUNTER(LAUNCHES) | COUNTER(GLOBAL_REQUESTS) | COUNTER(LANE_SLOTS),
    .default_sizes = default_sizes,
    .edge_shapes = edge_shapes,
    .describe = describe,
    .run = run,
    .reference_row = reference_row,
};
