/**
 * @file
 * What day 18 claims about the accuracy of its paths, on inputs that the verifier does not make.
 */
#include "driver/plan.h"
#include "host/memory.h"
#include "support/steps.h"
#include "verify/fwt_reference.h"
#include "verify/random.h"
#include "verify/scalars.h"
#include "verify/trial.h"

#include <float.h>
#include <stdlib.h>

enum { N = 10, LENGTH = 1 << N, BATCH = 2, COUNT = BATCH * LENGTH, USUAL = 0 };

static const char *const ozaki[] = {"day18/fwt/05", "day18/fwt/06", "day18/fwt/07"};

#define FOR_OZAKI(id, type)                                   \
    for (const char *const *id = ozaki; id < ozaki + 3; id++) \
        for (element_type type = FLOAT32; type <= FLOAT64; type++)

static double x[COUNT], y[COUNT];
static long double expected[COUNT];

/** Rounds x to the type, and fills y and `expected`. The scale is 1/4. */
static void transform(const char *id, element_type type, int tunable)
{
    static double scalars[COUNT];
    const step *s = step_named(id);
    shape at = {{N}, BATCH, .type = type};

    at.tunable = tunable != USUAL ? tunable : plan_usual_tunable(s, at);
    for (size_t i = 0; i < COUNT; i++) {
        scalar_set(type, scalars, i, x[i]);
        expected[i] = 0.25L * scalar_get(type, scalars, i);
    }

    trial t = trial_open(s, at);
    t.exact = true;
    guarded_write(&t.inputs[0], scalars);
    trial_run(&t);
    guarded_read(&t.output, scalars);
    trial_close(&t);
    for (size_t i = 0; i < COUNT; i++)
        y[i] = scalar_get(type, scalars, i);
    for (size_t first = 0; first < COUNT; first += LENGTH)
        fwt_reference(expected + first, LENGTH);
}

/** Relative L2, of the worse vector. */
static double error_of(const char *id, element_type type, int tunable)
{
    double worst = 0;

    transform(id, type, tunable);
    for (size_t first = 0; first < COUNT; first += LENGTH) {
        long double error = 0, size = 0;

        for (size_t i = first; i < first + LENGTH; i++) {
            error += (y[i] - expected[i]) * (y[i] - expected[i]);
            size += expected[i] * expected[i];
        }
        cr_assert(isfinite(error), "%s", id);
        worst = fmax(worst, error == 0 ? 0 : (double)sqrtl(error / size));
    }
    return worst;
}

static double unit_of(element_type type)
{
    return ldexp(1, -facts_of(type).digits);
}

static void fill(double range)
{
    random_fill(&(recipe){FLOAT64, 3, 0, range}, x, COUNT);
}

Test(accuracy, plain_tf32_loses_and_split_tf32_does_not)
{
    fill(1);

    const double native = error_of("day18/fwt/01", FLOAT32, USUAL);
    cr_assert_gt(error_of("day18/fwt/02", FLOAT32, USUAL), 1000 * native);
    cr_assert_gt(error_of("day18/fwt/03", FLOAT32, USUAL), 1000 * native);
    cr_assert_lt(error_of("day18/fwt/04", FLOAT32, USUAL), 4 * native);
}

Test(accuracy, ozaki_is_exact_on_integers_whose_result_fits)
{
    FOR_OZAKI (id, type) {
        const double most = 1 / unit_of(type);

        fill(most / LENGTH);
        for (size_t i = 0; i < COUNT; i++) // The second vector has all its digits in one place.
            x[i] = i < LENGTH ? trunc(x[i]) : i == LENGTH + 5 ? 2 - most : i == COUNT - 1;
        cr_assert_eq(error_of(*id, type, USUAL), 0, "%s", *id);
    }
}

Test(accuracy, ozaki_takes_any_exponent_and_all_zeros)
{
    FOR_OZAKI (id, type) {
        const bool is_single = type == FLOAT32;
        const double ranges[] = {(is_single ? FLT_MAX : DBL_MAX) / 64,
                                 is_single ? FLT_MIN : DBL_MIN, 0};

        for (size_t r = 0; r < COUNT_OF(ranges); r++) {
            fill(1);
            for (size_t i = 0; i < LENGTH; i++) // The other vector must keep its own exponent.
                x[i] *= ranges[r];
            cr_assert_leq(error_of(*id, type, USUAL), unit_of(type), "%s, %g", *id, ranges[r]);
        }
    }
}

Test(accuracy, a_wide_range_within_a_vector_needs_more_bytes_and_gets_there)
{
    fill(1);
    for (size_t i = 0; i < COUNT; i++)
        x[i] = i % LENGTH == 0 ? 1 : ldexp(x[i], -10 - (int)(i % 90));
    for (element_type type = FLOAT32; type <= FLOAT64; type++) {
        const int slices = type == FLOAT32 ? 4 : 8, moduli = type == FLOAT32 ? 6 : 10;

        cr_assert_leq(error_of(ozaki[0], type, slices), unit_of(type));
        cr_assert_leq(error_of(ozaki[1], type, moduli), unit_of(type));
        cr_assert_gt(error_of(ozaki[0], type, slices - 2), 10 * unit_of(type));
    }
}

Test(accuracy, each_slice_and_each_modulus_is_worth_about_eight_bits)
{
    fill(1);
    for (int step_number = 0; step_number < 2; step_number++) {
        double before = 1;

        for (int tunable = 1 + step_number; tunable <= 6 + step_number; tunable++) {
            const double error = error_of(ozaki[step_number], FLOAT64, tunable);

            cr_assert(error < before / (before < 1 ? 100 : 10) && error > before / 600, "%d",
                      tunable);
            before = error;
        }
    }
}

/** p, worked out again from the theorem: the most bits with 2^(N + 1 + p) below the product. */
static int kept_by_moduli(int count)
{
    static const int moduli[] = {256, 255, 253, 251, 247, 241, 239, 233,
                                 229, 227, 223, 217, 211, 199, 197, 193};
    double bits = 0;

    for (int i = 0; i < count; i++)
        bits += log2(moduli[i]);
    return (int)fmin(63, floor(bits) - N - 1);
}

/** Every input as large as p bits allow, with the signs that add them all up in one output. */
static void assert_bound_holds(const char *id, int tunable, int p)
{
    const double largest = 1 - ldexp(1, -(int)fmin(p, DBL_MANT_DIG));

    for (size_t i = 0; i < COUNT; i++)
        x[i] = i < LENGTH || __builtin_parityl(i & 0x155) ? -largest : largest;
    cr_assert_eq(error_of(id, FLOAT64, tunable), 0, "%s with %d", id, tunable);

    // One step further would round up to 2^p, so the exponent must be 1 and no longer 0.
    for (size_t i = 0; i < COUNT; i++)
        x[i] = 1 - ldexp(1, -(int)fmin(p + 1, DBL_MANT_DIG));
    transform(id, FLOAT64, tunable);
    cr_assert_leq(fabsl(y[0] - expected[0]), 0.25 * ldexp(LENGTH, 1 - p - 1), "%s with %d", id,
                  tunable);
}

Test(accuracy, the_largest_values_that_the_bound_allows)
{
    for (int slices = 1; slices <= 8; slices++)
        assert_bound_holds(ozaki[0], slices, 8 * slices - 1);
    for (int moduli = 2; moduli <= 16; moduli++)
        assert_bound_holds(ozaki[1], moduli, kept_by_moduli(moduli));
    assert_bound_holds(ozaki[2], USUAL, 55);
}

Test(accuracy, infinity_and_nan_spoil_their_own_vector_and_no_other)
{
    const double spoilers[] = {INFINITY, -INFINITY, NAN};

    for (int turn = 0; turn < 7 * 3; turn++) {
        const int number = 2 + turn / 3;
        const char *id = format("day18/fwt/%02d", number);
        const bool is_ozaki = number >= 5 && number <= 7;

        fill(1);
        x[77] = spoilers[turn % 3];
        transform(id, number == 8 ? FLOAT16 : is_ozaki && turn % 2 ? FLOAT64 : FLOAT32, USUAL);
        for (size_t i = 0; i < COUNT; i++)
            cr_assert(i >= LENGTH ? fabsl(y[i] - expected[i]) < 0.1
                      : is_ozaki  ? isnan(y[i])
                                  : !isfinite(y[i]),
                      "%s", id);
    }
}

Test(accuracy, float16_does_not_overflow_on_the_way)
{
    for (size_t i = 0; i < COUNT; i++)
        x[i] = i % LENGTH < 16 ? 8192 : 0; // The first factor sums these to 2^17.
    cr_assert_eq(error_of("day18/fwt/08", FLOAT16, USUAL), 0);
}
