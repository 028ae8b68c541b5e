/**
 * @file
 * The `quantize` track's shapes, inputs and judge.
 *
 * No one output is the only right one: where y / scale lies next to a tie, float32 may round it
 * either way. So the judge works out y in float64, and asks that each value lie within half a step
 * of y / scale. The values and the scales may be off by the error bound besides, as a share of
 * amax.
 */
#include "quantize.h"
#include "tracks/baselines.h"
#include "verify/fwt_reference.h"

#include <math.h>
#include <string.h>

enum { SHOWN = 8 }; // How many values are printed beside a wrong one.

static shape_list default_sizes(const step *s, const budget *b)
{
    (void)s;
    (void)b;
    return (shape_list){{{.size = {VECTOR_BITS}}}, 1};
}

static shape_list edge_shapes(void)
{
    // These lie on either side of what a warp or a block may hold, however a step shares them out.
    static const size_t batches[] = {1, 2, 3, 4, 5, 7, 9, 31, 32, 33, 63, 65, 257};
    shape_list edges = {0};

    for (size_t i = 0; i < sizeof batches / sizeof *batches; i++)
        edges.shapes[edges.count++] = (shape){{VECTOR_BITS}, batches[i]};
    return edges;
}

static problem describe(const step *s, shape at)
{
    problem p = {.shape = at, .name = format("%zux2^%zu", at.batch, at.size[0])};

    (void)s;
    if (at.size[0] != VECTOR_BITS || at.batch > INT32_MAX) {
        p.refusal = format("N must be %d, and the batch below 2^31", VECTOR_BITS);
        return p;
    }
    p.input_counts[0] = at.batch * VECTOR_LENGTH;
    p.rows = at.batch;
    p.columns = VECTOR_LENGTH / sizeof(float); // Four values take the room of one float.
    p.second_output_count = at.batch;
    p.workspace_name = "the transformed vectors";
    p.workspace_bytes = (double)p.input_counts[0] * sizeof(float);
    p.terms = VECTOR_LENGTH;
    p.operations = (double)p.input_counts[0] * VECTOR_BITS;
    // This is four times the transform's bound, since it holds for each element and not the mean.
    p.error_bound = 4 * (VECTOR_BITS + 1) * 0x1p-24;
    return p;
}

/** Makes some vectors zero, gives some an outlier, and lets neighbours differ widely in size. */
static void adapt_input(const problem *p, int which, void *input, bool exact)
{
    enum { PERIOD = 29, ZEROS = 1, OUTLIER = 2, OUTLIER_SIZE = 100 };

    (void)which;
    for (size_t vector = 0; vector < p->rows; vector++) {
        float *x = (float *)input + vector * VECTOR_LENGTH;
        const size_t kind = vector % PERIOD;
        // In a very small vector, it shows if a step adds a constant to amax.
        const float size = exact ? 1 : ldexpf(1, kind % 2 == 0 ? (int)kind : -(int)kind);

        if (kind == OUTLIER)
            x[vector % VECTOR_LENGTH] = OUTLIER_SIZE;
        for (size_t i = 0; i < VECTOR_LENGTH; i++)
            x[i] = kind == ZEROS ? 0 : size * x[i];
    }
}

static void run(const step *s, const problem *p, const operands *o)
{
    ((const quantize_step *)s->details)
        ->run((quantize_job){o->inputs[0], o->output, o->second_output, p->rows, o->workspace});
}

/** The output is too small for a copy of the input, so the copy goes to the workspace. */
static timing time_copy_to_workspace(const problem *p, const operands *o)
{
    return time_copy(p, &(operands){{o->inputs[0]}, o->workspace});
}

/** One vector of the output, beside its reference. */
typedef struct {
    const int8_t *values;
    float scale;
    double unrounded[VECTOR_LENGTH]; /**< y / scale. */
    double right_scale;
} vector_pair;

static vector_pair pair_of(const operands *o, size_t vector)
{
    const float *x = (const float *)o->inputs[0] + vector * VECTOR_LENGTH;
    vector_pair pair = {(const int8_t *)o->output + vector * VECTOR_LENGTH,
                        ((const float *)o->second_output)[vector]};
    long double sums[VECTOR_LENGTH];
    double largest = 0;

    for (size_t i = 0; i < VECTOR_LENGTH; i++)
        sums[i] = x[i];
    fwt_reference(sums, VECTOR_LENGTH);
    for (size_t i = 0; i < VECTOR_LENGTH; i++)
        largest = fmax(largest, fabs((double)sums[i]));
    for (size_t i = 0; i < VECTOR_LENGTH && largest > 0; i++)
        pair.unrounded[i] = (double)sums[i] / largest * LARGEST_VALUE;
    pair.right_scale = largest / sqrt(VECTOR_LENGTH) / LARGEST_VALUE;
    return pair;
}

/** False for NaN. The scale of a vector of zeros must be exactly 0. */
static bool has_right_scale(const vector_pair *pair, const problem *p)
{
    return fabs(pair->scale - pair->right_scale) <= p->error_bound * pair->right_scale;
}

/** VECTOR_LENGTH if all are right. */
static size_t first_wrong_value(const vector_pair *pair, const problem *p)
{
    const double allowed = 0.5 + p->error_bound * LARGEST_VALUE;
    size_t i = 0;

    while (i < VECTOR_LENGTH && fabs(pair->values[i] - pair->unrounded[i]) <= allowed)
        i++;
    return i;
}

static const char *describe_scale(const vector_pair *pair, size_t vector)
{
    uint32_t bits;

    memcpy(&bits, &pair->scale, sizeof bits);
    if (bits == UINT32_MAX)
        return format("never wrote the scale of vector %zu", vector);
    return format("the scale of vector %zu is %.7g, not %.7g%s", vector, pair->scale,
                  pair->right_scale, pair->right_scale == 0 ? ": that vector is all zeros" : "");
}

static const char *describe_value(const vector_pair *pair, size_t vector, size_t wrong)
{
    static const int8_t poison[] = {-1, -1, -1, -1};
    const int8_t *word = pair->values + wrong / sizeof poison * sizeof poison;

    return format(
        "value %zu of vector %zu is %d, which is more than half a step from %.3f%s", wrong, vector,
        pair->values[wrong], pair->unrounded[wrong],
        memcmp(word, poison, sizeof poison) == 0 ? ". A value that was never written is -1" : "");
}

static const char *values_around(const vector_pair *pair, size_t wrong)
{
    const size_t first = wrong / SHOWN * SHOWN;
    const char *wanted = format("\n%-13s", "y / scale"), *came = format("\n%-13s", "came");

    for (size_t i = first; i < first + SHOWN; i++) {
        wanted = format("%s %7.2f", wanted, pair->unrounded[i]);
        came = format("%s %7d", came, pair->values[i]);
    }
    return format("%s (%zu to %zu of %d)%s", wanted, first, first + SHOWN - 1, VECTOR_LENGTH, came);
}

/** The verdict's error is that of the scale, since a value's own is up to half a step by design. */
static verdict judge_row(const problem *p, const operands *o, size_t vector)
{
    const vector_pair pair = pair_of(o, vector);
    const size_t wrong = first_wrong_value(&pair, p);

    if (!has_right_scale(&pair, p))
        return (verdict){false, NAN, describe_scale(&pair, vector)};
    if (wrong < VECTOR_LENGTH)
        return (verdict){false, NAN, describe_value(&pair, vector, wrong),
                         values_around(&pair, wrong)};
    return (verdict){true, pair.right_scale > 0 ? fabs(pair.scale / pair.right_scale - 1) : 0};
}

const track quantize_track = {
    .name = "quantize",
    .size_form = "N",
    .dimensions = 1,
    .has_batch = true,
    .closes_the_day = true,
    .baseline = {"copy", time_copy_to_workspace},
    .counters = COUNTER(LAUNCHES) | COUNTER(GLOBAL_REQUESTS) | COUNTER(GLOBAL_SECTORS),
    .default_sizes = default_sizes,
    .edge_shapes = edge_shapes,
    .describe = describe,
    .adapt_input = adapt_input,
    .run = run,
    .judge_row = judge_row,
};
