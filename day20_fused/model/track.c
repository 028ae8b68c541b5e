/**
 * @file
 * The `model` track's shapes, inputs and reference. A shape is the batch and the length.
 *
 * A model brings its own Hadamard matrix, so A is an input. The track fills it with random signs:
 * a step then cannot pass with a matrix of its own, or with the transpose of A.
 */
#include "host/memory.h"
#include "model.h"
#include "tracks/baselines.h"
#include "verify/fwt_reference.h"
#include "verify/scalars.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH, LENGTH };                       // The sizes of a shape.
enum { VECTORS, MATRIX };                     // The inputs.
enum { MAX_ORDER = 256, MAX_LENGTH = 32768 }; // A longer vector is rounded more than once.
enum { MAX_ELEMENT_BITS = 36 };               // Of the whole batch: 128 GiB.

/** A bfloat16 is the upper half of a float. scalar_get() would take seconds for a large batch. */
static double value_at(const void *array, size_t index)
{
    const uint32_t bits = (uint32_t)((const uint16_t *)array)[index] << 16;
    float value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

/** Four times the length's odd factor, since a Hadamard matrix has a multiple of four rows. */
static size_t order_of(size_t length)
{
    return 4 * (length >> __builtin_ctzll(length));
}

static shape_list default_sizes(const step *s, const budget *b)
{
    static const size_t lengths[] = {3584, 5120, 11008, 13824, 14336, 18944, 28672};
    const size_t elements = b->elements * sizeof(float) / bytes_of(BFLOAT16);
    shape_list sizes = {.count = COUNT_OF(lengths)};

    (void)s;
    for (size_t i = 0; i < sizes.count; i++)
        sizes.shapes[i] = (shape){{elements / lengths[i], lengths[i]}};
    return sizes;
}

static shape_list edge_shapes(void)
{
    // Short vectors in batches that leave a partial block, then lengths that fill their tiles of
    // 16 and 64 rows or do not, and last two lengths whose parts are shorter than 64.
    static const size_t sizes[][2] = {
        {1, 256},   {33, 256},  {2, 768},   {17, 768}, {5, 3584},  {2, 4096},
        {1, 4352},  {5, 5120},  {1, 8192},  {3, 9216}, {2, 11008}, {1, 13824},
        {2, 14336}, {1, 18944}, {1, 28672}, {3, 12},   {5, 160},
    };
    shape_list edges = {.count = COUNT_OF(sizes)};

    for (size_t i = 0; i < edges.count; i++)
        edges.shapes[i] = (shape){{sizes[i][BATCH], sizes[i][LENGTH]}, 1};
    return edges;
}

/** Rounds the length up until its parts have 64 elements or, in a long vector, 256. */
static shape fit(shape at, bool is_shrunk)
{
    enum { SHORT_UNIT = 4 * 64, LONG_UNIT = 4 * 256, LONGEST_SHORT = 11008, LONGEST = 28672 };
    enum { SHRUNK_BATCH = 20, SHRUNK_LENGTH = 2048 };
    const size_t most = is_shrunk ? SHRUNK_LENGTH : LONGEST;
    const size_t length = at.size[LENGTH] < most ? at.size[LENGTH] : most;
    const size_t unit = length <= LONGEST_SHORT ? SHORT_UNIT : LONG_UNIT;

    at.size[LENGTH] = blocks_for(length, unit) * unit;
    if (is_shrunk)
        at.size[BATCH] = (at.size[BATCH] - 1) % SHRUNK_BATCH + 1;
    return at;
}

static model_job job_of(const problem *p, const operands *o)
{
    const size_t length = p->shape.size[LENGTH];
    // Never 1, so that a step cannot forget it; a power of two where nothing may be rounded.
    const double scale = o->exact ? 0.25 : 0.9 / sqrt((double)length);

    return (model_job){o->inputs[VECTORS], o->output, o->inputs[MATRIX],
                       order_of(length),   length,    p->shape.size[BATCH],
                       (float)scale};
}

static const char *refusal_of(const step *s, const problem *p)
{
    const model_step *details = s->details;
    const size_t batch = p->shape.size[BATCH], length = p->shape.size[LENGTH];

    if (length == 0 || length > MAX_LENGTH || length % 4 != 0 || order_of(length) > MAX_ORDER)
        return format("the length must be at most %d, and K times a power of two, where K is a "
                      "multiple of 4 up to %d",
                      MAX_LENGTH, MAX_ORDER);
    if (batch == 0 || batch > ((size_t)1 << MAX_ELEMENT_BITS) / length)
        return format("a batch has at least one vector, and at most 2^%d elements",
                      MAX_ELEMENT_BITS);
    return details->limit != NULL ? details->limit(job_of(p, &(operands){0})) : NULL;
}

static problem describe(const step *s, shape at)
{
    const size_t batch = at.size[BATCH], length = at.size[LENGTH];
    problem p = {.shape = at, .name = format("%zux%zu", batch, length)};

    p.refusal = refusal_of(s, &p);
    if (p.refusal != NULL)
        return p;

    const size_t order = order_of(length),
                 stages = __builtin_ctzll(length) - __builtin_ctzll(order);
    p.rows = batch;
    p.columns = p.terms = p.input_columns[VECTORS] = length;
    p.input_counts[VECTORS] = batch * length;
    p.input_columns[MATRIX] = order;
    p.input_counts[MATRIX] = order * order;
    p.linearity = BILINEAR;
    p.operations = (double)(batch * length * (order + stages));
    // One rounding to 8 bits is 0.43 * 2^-8 in the mean. That of the float32 sums is far less.
    p.error_bound = ldexp(1, -facts_of(BFLOAT16).digits);
    p.typical_output = 0.5; // The input's root mean square is 0.58, and 0.9 of that is left.
    return p;
}

static void keep_signs_of_matrix(const problem *p, int which, void *input, bool exact)
{
    (void)exact;
    for (size_t i = 0; which == MATRIX && i < p->input_counts[MATRIX]; i++)
        scalar_set(BFLOAT16, input, i, copysign(1, value_at(input, i)));
}

static void run(const step *s, const problem *p, const operands *o)
{
    ((const model_step *)s->details)->run(job_of(p, o));
}

static double scale_of(const problem *p, const operands *o)
{
    return job_of(p, o).scale;
}

/** Sets `to` to scale * (A ⊗ H) `from`. H is symmetric, so `is_transposed` concerns only A. */
static void transform(model_job job, bool is_transposed, const double *from, double *to)
{
    const size_t order = job.order, part_length = job.length / order;
    long double *part = allocate(part_length, sizeof *part);

    for (size_t i = 0; i < order; i++) {
        double *sums = to + i * part_length;

        for (size_t j = 0; j < part_length; j++)
            sums[j] = 0;
        for (size_t k = 0; k < order; k++) {
            const double entry =
                value_at(job.matrix, is_transposed ? k * order + i : i * order + k);

            for (size_t j = 0; j < part_length; j++)
                sums[j] += entry * from[k * part_length + j];
        }
        for (size_t j = 0; j < part_length; j++)
            part[j] = sums[j];
        fwt_reference(part, part_length);
        for (size_t j = 0; j < part_length; j++)
            sums[j] = (double)(job.scale * part[j]);
    }
    free(part);
}

static void reference_row(const problem *p, const operands *o, size_t row, double *expected)
{
    const model_job job = job_of(p, o);
    double *x = allocate(job.length, sizeof *x);

    for (size_t i = 0; i < job.length; i++)
        x[i] = value_at(job.x, row * job.length + i);
    transform(job, false, x, expected);
    free(x);
}

/** With M for the whole transform, w · (M x) = (Mᵀ w) · x, so one transform serves every vector. */
static void reference_checksums(const problem *p, const operands *o, const double *weights,
                                double *checksums)
{
    const model_job job = job_of(p, o);
    double *input_weights = allocate(job.length, sizeof *input_weights);

    transform(job, true, weights, input_weights);
    for (size_t row = 0; row < job.batch; row++) {
        double checksum = 0;

        for (size_t i = 0; i < job.length; i++)
            checksum += input_weights[i] * value_at(job.x, row * job.length + i);
        checksums[row] = checksum;
    }
    free(input_weights);
}

const track model_track = {
    .name = "model",
    .size_form = "BATCHxLENGTH",
    .dimensions = 2,
    .closes_the_day = true,
    .type = BFLOAT16,
    .baseline = {"copy", time_copy},
    .counters = COUNTER(GLOBAL_REQUESTS) | COUNTER(SHARED_WAVEFRONTS) | COUNTER(BARRIERS),
    .default_sizes = default_sizes,
    .edge_shapes = edge_shapes,
    .fit = fit,
    .describe = describe,
    .adapt_input = keep_signs_of_matrix,
    .run = run,
    .scale_of = scale_of,
    .reference_row = reference_row,
    .reference_checksums = reference_checksums,
};
