#include "tracks/gemm_track.h"

#include "host/memory.h"
#include "tracks/baselines.h"
#include "verify/track.h"

#include <math.h>
#include <stdlib.h>

enum { LONGEST_SIDE = 1 << 20 };

static shape_list default_sizes(const step *s, const budget *b)
{
    size_t side = 4096;

    (void)s;
    while (2 * pow((double)side, 3) > b->operations)
        side /= 2;
    return (shape_list){{{.size = {side, side, side}}}, 1};
}

static shape_list edge_shapes(void)
{
    // Around the tiles of 4, 32 and 128, with every side in turn the odd one out.
    static const size_t sizes[][MAX_DIMENSIONS] = {
        {1, 1, 1},     {3, 5, 4},    {4, 4, 1},      {5, 3, 7},    {1, 70, 9},
        {70, 1, 9},    {31, 33, 32}, {32, 32, 33},   {33, 31, 31}, {127, 129, 9},
        {129, 127, 7}, {2, 3, 1025}, {130, 133, 17},
    };
    shape_list edges = {.count = COUNT_OF(sizes)};

    for (size_t i = 0; i < edges.count; i++)
        edges.shapes[i] = (shape){{sizes[i][0], sizes[i][1], sizes[i][2]}, 1};
    return edges;
}

static problem describe(const step *s, shape at)
{
    const gemm_step *details = s->details;
    const size_t m = at.size[0], n = at.size[1], k = at.size[2];
    const size_t multiple = details->padded ? 4 : 1;
    problem p = {.shape = at, .name = format("%zux%zux%zu", m, n, k)};

    for (int d = 0; d < MAX_DIMENSIONS; d++) {
        if (at.size[d] < 1 || at.size[d] > LONGEST_SIDE) {
            p.refusal = format("M, N and K must be from 1 to %d", LONGEST_SIDE);
            return p;
        }
    }
    p.padding = -n % multiple;
    p.input_columns[0] = k;
    p.input_columns[1] = n;
    p.input_padding[0] = -k % multiple;
    p.input_padding[1] = p.padding;
    p.input_counts[0] = m * (k + p.input_padding[0]);
    p.input_counts[1] = k * (n + p.padding);
    p.rows = m;
    p.columns = n;
    p.terms = k;
    p.linearity = BILINEAR;
    p.operations = p.work = 2 * (double)m * (double)n * (double)k;
    p.unit = "GFLOP/s";
    // The k roundings of a sum mostly cancel, and so do its terms: both grow as sqrt(k).
    p.error_bound = 0x1p-24 * 4 * sqrt((double)k);
    if (details->kept_bits > 0)
        p.error_bound += ldexp(4, -details->kept_bits);
    p.typical_output = 0.3 * sqrt((double)k);
    return p;
}

static gemm_job job_of(const problem *p, const operands *o)
{
    return (gemm_job){o->inputs[0],
                      o->inputs[1],
                      o->output,
                      p->rows,
                      p->columns,
                      p->terms,
                      p->input_counts[0] / p->rows,
                      p->columns + p->padding};
}

static void zero_the_padding(const problem *p, int which, void *input, bool exact)
{
    const size_t rows = which == 0 ? p->rows : p->terms, width = which == 0 ? p->terms : p->columns;
    const size_t pitch = p->input_counts[which] / rows;

    (void)exact;
    for (size_t row = 0; row < rows; row++)
        for (size_t column = width; column < pitch; column++)
            ((float *)input)[row * pitch + column] = 0;
}

static void run(const step *s, const problem *p, const operands *o)
{
    ((const gemm_step *)s->details)->run(job_of(p, o));
}

static void reference_row(const problem *p, const operands *o, size_t row, double *expected)
{
    const gemm_job job = job_of(p, o);

    for (size_t j = 0; j < job.n; j++)
        expected[j] = 0;
    for (size_t l = 0; l < job.k; l++)
        for (size_t j = 0; j < job.n; j++)
            expected[j] += (double)job.a[row * job.a_pitch + l] * job.b[l * job.pitch + j];
}

static void multiply_vector(const float *matrix, size_t rows, size_t columns, size_t pitch,
                            const double *vector, double *product)
{
    for (size_t i = 0; i < rows; i++) {
        product[i] = 0;
        for (size_t j = 0; j < columns; j++)
            product[i] += matrix[i * pitch + j] * vector[j];
    }
}

/** Freivalds' trick: (A B) w = A (B w), and the right side needs no matrix product. */
static void reference_checksums(const problem *p, const operands *o, const double *weights,
                                double *checksums)
{
    const gemm_job job = job_of(p, o);
    double *weighted_b = allocate(job.k, sizeof *weighted_b);

    multiply_vector(job.b, job.k, job.n, job.pitch, weights, weighted_b);
    multiply_vector(job.a, job.m, job.k, job.a_pitch, weighted_b, checksums);
    free(weighted_b);
}

const track gemm_track = {
    .name = "gemm",
    .size_form = "MxNxK",
    .dimensions = 3,
    .baseline = {"cuBLAS", time_sgemm},
    .library = {"cuBLAS in TF32", time_sgemm_in_tf32},
    .counters = COUNTER(GLOBAL_REQUESTS) | COUNTER(GLOBAL_LINES) | COUNTER(GLOBAL_SECTORS) |
                COUNTER(SHARED_WAVEFRONTS) | COUNTER(BANK_CONFLICTS),
    .default_sizes = default_sizes,
    .edge_shapes = edge_shapes,
    .describe = describe,
    .adapt_input = zero_the_padding,
    .run = run,
    .reference_row = reference_row,
    .reference_checksums = reference_checksums,
};
