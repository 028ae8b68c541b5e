/**
 * @file
 * Makes a track of the `reference` of a problem in the short form, with which it is linked.
 */
#include "host/fail.h"
#include "host/memory.h"
#include "tracks/baselines.h"
#include "tracks/edge_shapes.h"
#include "tracks/own_track.h"
#include "tracks/stated.h"
#include "verify/random.h"
#include "verify/track.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static shape_list default_sizes(const step *s, const budget *b)
{
    const size_t side = (size_t)1 << (b->simulated ? 18 : 24) / reference.dimensions;

    (void)s;
    return (shape_list){{{.size = {side, side, side}}}, 1};
}

static shape_list edge_shapes(void)
{
    return edge_shapes_of(reference.dimensions);
}

/** Whether the right output has fractions even if the input has none, as a softmax has. */
static bool rounds_integers;
/** If it has, the root mean square of that output. */
static double size_of_fractions;

static problem describe(const step *s, shape at)
{
    problem p = {.shape = at, .name = ""};

    (void)s;
    for (int d = 0; d < reference.dimensions; d++) {
        p.name = format("%s%s%zu", p.name, d > 0 ? "x" : "", at.size[d]);
        if (at.size[d] < 1 || at.size[d] > INT32_MAX)
            p.refusal = "each size must be from 1 to 2^31 - 1";
    }
    if (has_text(p.refusal))
        return p;

    const own_counts elements = reference.counts(at.size);
    const type_facts type = facts_of(reference.type);
    p.input_counts[0] = elements.input * type.scalars;
    p.input_counts[1] = elements.second_input * type.scalars;
    p.rows = 1;
    p.columns = elements.output * type.scalars;
    p.terms = elements.terms > 0 ? elements.terms : 1;
    p.operations = (double)p.input_counts[0];
    p.error_bound = type.is_integer ? 0 : ldexp(4 * sqrt((double)p.terms + 16), -type.digits);
    p.rounds_integers = rounds_integers;
    p.typical_output = 0.3 * (rounds_integers ? size_of_fractions : sqrt((double)p.terms));
    return p;
}

static own_job job_of(const problem *p, const operands *o)
{
    const size_t *size = p->shape.size;

    return (own_job){o->inputs[0], o->inputs[1], o->output, {size[0], size[1], size[2]}};
}

static void adapt_input(const problem *p, int which, void *input, bool exact)
{
    (void)exact;
    if (reference.adapt_input != NULL)
        reference.adapt_input(input, p->input_counts[which] / facts_of(reference.type).scalars,
                              which);
}

static void run(const step *s, const problem *p, const operands *o)
{
    ((const own_step *)s->details)->run(job_of(p, o));
}

static void reference_row(const problem *p, const operands *o, size_t row, double *expected)
{
    (void)row;
    reference.compute(job_of(p, o), memset(expected, 0, p->columns * sizeof *expected));
}

/** The output may be smaller than the input, so the copy gets an array of its own. */
static timing time_copy_of_input(const problem *p, const operands *o)
{
    operands copy = *o;

    CUDA_CHECK(
        cudaMalloc(&copy.output, p->input_counts[0] * facts_of(reference.type).scalar_bytes));

    const timing t = time_copy(p, &copy);
    CUDA_CHECK(cudaFree(copy.output));
    return t;
}

/** Runs the reference on small integers, at the counted shape and at an odd one. */
static bool finds_fractions(void)
{
    const size_t *counted = the_stated.counted;
    bool has_fraction = false;

    for (size_t odd = 0; odd < 2 && !has_fraction; odd++) {
        shape at = {.batch = 1};

        for (int d = 0; d < reference.dimensions; d++)
            at.size[d] =
                counted[d] - (odd && counted[d] > the_stated.smallest[d] && counted[d] > 1);

        const problem p = describe(NULL, at);
        operands o = {0};
        if (has_text(p.refusal))
            continue;
        for (int i = 0; i < MAX_INPUTS && p.input_counts[i] > 0; i++) {
            void *input = allocate(p.input_counts[i], facts_of(reference.type).scalar_bytes);

            random_fill(&(recipe){reference.type, i + 1, 1}, input, p.input_counts[i]);
            adapt_input(&p, i, input, true);
            o.inputs[i] = input;
        }

        double *expected = allocate(p.columns, sizeof *expected);
        reference_row(&p, &o, 0, expected);
        double squares = 0;
        for (size_t i = 0; i < p.columns; i++) {
            has_fraction |= expected[i] != floor(expected[i]);
            squares += expected[i] * expected[i];
        }
        size_of_fractions = sqrt(squares / (double)p.columns);
        free(expected);
        for (int i = 0; i < MAX_INPUTS; i++)
            free((void *)o.inputs[i]);
    }
    return has_fraction;
}

track own_track;

__attribute__((constructor(102))) static void derive_before_the_step_registers(void)
{
    if (reference.dimensions < 1 || reference.dimensions > MAX_DIMENSIONS ||
        reference.counts == NULL || reference.compute == NULL)
        fail(EXIT_BAD_INPUT, "reference.c must give dimensions from 1 to 3, counts and compute");
    rounds_integers = !facts_of(reference.type).is_integer && finds_fractions();
    own_track = (track){
        .name = "own",
        .size_form = (const char *[]){"a count", "RxC", "MxNxK"}[reference.dimensions - 1],
        .dimensions = reference.dimensions,
        .type = reference.type,
        .baseline = {"copy", time_copy_of_input},
        .counters = COUNTER(GLOBAL_SECTORS) | COUNTER(SHARED_WAVEFRONTS) | COUNTER(BANK_CONFLICTS) |
                    ATOMICS_BY_SPACE,
        .default_sizes = default_sizes,
        .edge_shapes = edge_shapes,
        .describe = describe,
        .time_depends_on_data = true,
        .adapt_input = adapt_input,
        .run = run,
        .reference_row = reference_row,
    };
}
