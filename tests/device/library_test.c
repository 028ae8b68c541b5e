/**
 * @file
 * The library's results.
 */
#include "host/memory.h"
#include "library_call.h"
#include "step/backend.h"
#include "support/device_array.h"
#include "verify/fwt_reference.h"
#include "verify/random.h"
#include "verify/scalars.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

/** In place, on the host's array. */
static void transform(void *scalars, element_type type, size_t length, size_t batch, double scale)
{
    fwt_options options = options_for(type);
    void *x = to_device(scalars, batch * length * bytes_of(type));

    options.scale = scale;
    cr_assert_eq(fwt_transform(x, x, length, batch, &options), FWT_SUCCESS);
    from_device(scalars, x, batch * length * bytes_of(type));
}

Test(library, known_answers)
{
    // From Wikipedia's "Hadamard transform", and from SymPy's tests of fwht.
    float first[] = {1, 0, 1, 0, 0, 1, 1, 0};
    int64_t second[] = {213, 321, 43235, 5325, 312, 53, 0, 0};

    transform(first, FLOAT32, 8, 1, 1);
    transform(second, INT64, 8, 1, 1);
    cr_assert_arr_eq(first, ((float[]){4, 2, 0, -2, 0, 2, 0, 2}), sizeof first);
    cr_assert_arr_eq(second,
                     ((int64_t[]){49459, 38061, -47661, -37759, 48729, 37543, -48391, -38277}),
                     sizeof second);
}

Test(library, every_type_at_every_length_of_one_pass)
{
    for (element_type type = 0; type < TYPE_COUNT; type++)
        for (int n = 0; n <= 18; n++)
            assert_exact((call){n, n < 14 ? 3 : 1, type, .in_place = n % 2});
}

Test(library, two_and_three_passes)
{
    for (int n = 19; n <= (backend_is_simulated ? 21 : 25); n++)
        assert_exact((call){n, 1, n % TYPE_COUNT, .in_place = n % 2});
    assert_exact((call){20, 1, .input_shift = 1, .output_shift = 3});
}

/** The kernels for the high bits of the longest vectors, which another axis reaches far sooner. */
Test(library, the_tallest_columns)
{
    for (int n = 9; n <= 12; n++)
        for (element_type type = FLOAT32; type <= INT64; type++)
            assert_exact((call){n, 2, type, .inner = 64, .input_gap = 4, .in_place = n % 2});
}

static size_t choose(uint64_t *seed, size_t count)
{
    return random_bits(++*seed, 0) % count;
}

/** Half of them are aligned to a pack in every way, and the others are as they fall. */
static call seeded_call(uint64_t seed)
{
    static const size_t inners[] = {1, 1, 1, 2, 3, 4, 8, 20, 32, 100, 129};
    const size_t unit = choose(&seed, 2) ? 4 : 1, inner = inners[choose(&seed, COUNT_OF(inners))];
    call c = {(int)choose(&seed, 17 - bits_for(inner)), .inner = inner};

    c.batch = choose(&seed, (1U << 15 >> c.n) / inner + 2) + 1;
    c.type = choose(&seed, TYPE_COUNT);
    c.input_gap = unit * choose(&seed, 2) * choose(&seed, 5);
    c.output_gap = unit * choose(&seed, 2) * choose(&seed, 5);
    c.input_shift = unit * choose(&seed, 4);
    c.output_shift = unit * choose(&seed, 4);
    c.in_place = choose(&seed, 2);
    return c;
}

Test(library, seeded_types_axes_strides_and_alignments)
{
    for (uint64_t seed = 0; seed < 200; seed++)
        assert_exact(seeded_call(100 * seed));
}

Test(library, cards_without_clusters)
{
    const fwt_card small = {40, 64 << 10, 4 << 20, 0.27, 1},
                   large = {108, 163 << 10, 40 << 20, 0.55, 1};
    int shared_bytes;

    CUDA_CHECK(cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
    for (element_type type = FLOAT32; type <= INT64; type++) {
        const fwt_card *card = shared_bytes >= large.shared_bytes ? &large : &small;

        assert_exact((call){16, 1, type, .card = &small});
        assert_exact((call){15 - (bytes_of(type) == 8), 2, type, .card = card});
        assert_exact((call){10, 1, type, .inner = 64, .card = card});
    }
}

/** An L2 so small that these arrays are worth it: a few groups, with and without bursts. */
Test(library, two_passes_in_one_launch)
{
    for (element_type type = 0; type < TYPE_COUNT; type++) {
        const int n = type == COMPLEX128 ? 15 : 16 + type % 2;
        const fwt_card card = {
            3 + (int)type, 64 << 10, (int)(bytes_of(type) << n) * (3 + type / 2 % 2),
            0.7,           1,        .has_pools = true};

        assert_exact((call){n, 3, type, .output_gap = 4 * (size_t)(type % 3), .in_place = type % 2,
                            .card = &card});
    }
}

Test(library, two_passes_in_one_launch_with_three_blocks_on_an_sm)
{
    const fwt_card fast_memory = {3, 227 << 10, 1 << 20, 1.0, 1, .has_pools = true};

    cr_assert(fwt_fuses_three_blocks(&(request){.scalar_bytes = 4}, &fast_memory));
    for (element_type type = FLOAT32; type <= INT32; type++)
        if (bytes_of(type) <= 4)
            assert_exact((call){16, 7, type, .card = &fast_memory});
}

Test(library, batches_that_leave_a_block_or_a_pack_partly_empty)
{
    for (element_type type = 0; type < TYPE_COUNT; type++) {
        assert_exact((call){7, 6, type});
        for (size_t batch = 1; batch <= 9; batch++)
            for (int n = 0; n <= 2; n++)
                assert_exact((call){n, batch, type});
    }
}

Test(library, more_rows_than_a_grid_is_high)
{
    assert_exact((call){6, 65537, BFLOAT16});
    assert_exact((call){1, 65537, .input_gap = 2});
    assert_exact((call){1, 65537, .inner = 3});
}

Test(library, the_last_block_has_no_race)
{
    for (int run = 0; run < (backend_is_simulated ? 1 : 100); run++) // The simulator sees any race.
        assert_exact((call){7, 8193, FLOAT16, .in_place = run % 2});
}

Test(library, parts_of_a_matrix)
{
    for (element_type type = 0; type < TYPE_COUNT; type++) {
        const size_t one = facts_of(type).scalars;

        // Columns 1 to 128 of 4 x 256, and then the columns of 1024 x 8.
        assert_exact((call){7, 4, type, .input_gap = 128, .input_shift = one});
        assert_exact((call){7, 4, type, .input_gap = 128, .input_shift = one, .in_place = true});
        assert_exact((call){10, 1, type, .inner = 8});
    }
}

/** `width` equal values, then zeros. The first `width` stages sum them past the type's range. */
static void assert_no_overflow(element_type type, int n, size_t width, double value, double scale)
{
    const size_t length = (size_t)1 << n;
    uint16_t *scalars = allocate(length, sizeof *scalars);
    size_t wrong = 0;

    for (size_t i = 0; i < width; i++)
        scalar_set(type, scalars, i, value);
    transform(scalars, type, length, 1, scale);
    for (size_t i = 0; i < length; i++)
        wrong +=
            scalar_get(type, scalars, i) != (i % width == 0 ? value * scale * (double)width : 0);
    cr_assert_eq(wrong, 0, "%s at n = %d", facts_of(type).name, n);
    free(scalars);
}

Test(library, sixteen_bits_overflow_only_if_the_result_does)
{
    assert_no_overflow(FLOAT16, 12, 4096, 32, 1.0 / 64);
    for (int n = 4; n <= 20; n += 4) {
        assert_no_overflow(FLOAT16, n, (size_t)1 << n, 32768, ldexp(1, -n));
        assert_no_overflow(FLOAT16, n, 16, 16384, 3.0 / 16);
        assert_no_overflow(FLOAT16, n, (size_t)1 << n, 0x1p-14, ldexp(1, 20 - n));
        assert_no_overflow(BFLOAT16, n, (size_t)1 << n, 0x1p127, ldexp(1, -n));
    }
}

static double random_error(element_type type, int n)
{
    const size_t length = (size_t)1 << n;
    uint16_t *scalars = allocate(length, sizeof *scalars);
    long double *expected = allocate(length, sizeof *expected), error = 0, size = 0;

    random_fill(&(recipe){type, 1, 0, 1}, scalars, length);
    for (size_t i = 0; i < length; i++)
        expected[i] = scalar_get(type, scalars, i) * pow(2, -0.5 * n);
    fwt_reference(expected, length);
    transform(scalars, type, length, 1, pow(2, -0.5 * n));
    for (size_t i = 0; i < length; i++) {
        error += powl(scalar_get(type, scalars, i) - expected[i], 2);
        size += expected[i] * expected[i];
    }
    free(scalars);
    free(expected);
    return ldexp((double)sqrtl(error / size), facts_of(type).digits);
}

Test(library, sixteen_bits_round_once_for_each_pass)
{
    // One rounding is 0.43 of the last place's half, and two are 0.60. Three would be 0.74.
    for (element_type type = FLOAT16; type <= BFLOAT16; type++) {
        cr_assert_lt(random_error(type, 13), 0.46);
        cr_assert_lt(random_error(type, 19), 0.65);
    }
}

Test(library, integers_wrap)
{
    enum { LENGTH = 1 << 15 };
    static int32_t narrow[LENGTH];
    static int64_t wide[LENGTH];

    for (size_t i = 0; i < LENGTH; i++) {
        narrow[i] = INT32_MAX;
        wide[i] = INT64_MAX - (i == 0);
    }
    transform(narrow, INT32, LENGTH, 1, 1);
    transform(wide, INT64, LENGTH, 1, 1);
    cr_assert(narrow[0] == -LENGTH && narrow[LENGTH - 1] == 0);
    cr_assert(wide[0] == -LENGTH - 1 && wide[LENGTH - 1] == -1);
}

Test(library, nan_stays_in_its_own_vector)
{
    for (element_type type = FLOAT32; type <= BFLOAT16; type++) {
        for (size_t length = 2; length <= 2048; length *= 32) {
            static double scalars[3 * 2048];

            for (size_t i = 0; i < 3 * length; i++)
                scalar_set(type, scalars, i, i == length + 1 ? NAN : 1);
            transform(scalars, type, length, 3, 1);
            for (size_t i = 0; i < 3 * length; i++)
                cr_assert_eq(isnan(scalar_get(type, scalars, i)) != 0, i / length == 1);
        }
    }
}
