/**
 * @file
 * `fwt.h`, as a caller uses it. Arrays are allocated to the byte, so that a sanitizer sees
 * overruns.
 */
#include "driver/backend.h"
#include "fwt.h"
#include "host/memory.h"
#include "support/device_array.h"
#include "support/inputs.h"
#include "verify/fwt_reference.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static void assert_known_answer(const float input[8], const float expected[8])
{
    float *x = to_device(input, 8 * sizeof *x), found[8];

    cr_assert_eq(fwt_transform(x, x, 8, 1, NULL), FWT_SUCCESS);
    from_device(found, x, sizeof found);
    cr_assert_arr_eq(found, expected, sizeof found);
}

Test(library, known_answers)
{
    // From Wikipedia's "Hadamard transform", and from SymPy's tests of fwht.
    assert_known_answer((float[]){1, 0, 1, 0, 0, 1, 1, 0}, (float[]){4, 2, 0, -2, 0, 2, 0, 2});
    assert_known_answer((float[]){213, 321, 43235, 5325, 312, 53, 0, 0},
                        (float[]){49459, 38061, -47661, -37759, 48729, 37543, -48391, -38277});
}

typedef struct {
    int n;
    size_t batch;
    size_t input_shift, output_shift; /**< Elements from an aligned address. */
    bool in_place;
} call;

static void assert_exact(call c)
{
    const size_t length = (size_t)1 << c.n, count = c.batch * length;
    const size_t output_shift = c.in_place ? c.input_shift : c.output_shift;
    float *values = allocate(count + 4, sizeof *values),
          *found = allocate(count + 4, sizeof *found);
    long double *expected = allocate(length, sizeof *expected);
    fwt_options options = FWT_DEFAULT_OPTIONS;
    size_t wrong = 0;

    options.scale = -0.5;
    random_integers(values + c.input_shift, count, (length >> 21) + 1, c.n);
    float *x = to_device(values, (count + c.input_shift) * sizeof *x);
    float *y = c.in_place ? x : to_device(found, (count + output_shift) * sizeof *y);
    cr_assert_eq(fwt_transform(x + c.input_shift, y + output_shift, length, c.batch, &options),
                 FWT_SUCCESS);
    from_device(found, y, (count + output_shift) * sizeof *y);
    if (!c.in_place)
        CUDA_CHECK(cudaFree(x));

    for (size_t start = 0; start < count; start += length) {
        for (size_t i = 0; i < length; i++)
            expected[i] = options.scale * values[c.input_shift + start + i];
        fwt_reference(expected, length);
        for (size_t i = 0; i < length; i++)
            wrong += found[output_shift + start + i] != expected[i];
    }
    for (size_t i = 0; i < output_shift; i++)
        wrong += found[i] != 0;
    cr_assert_eq(wrong, 0, "%zu wrong at n = %d, batch %zu", wrong, c.n, c.batch);
    free(values);
    free(found);
    free(expected);
}

Test(library, every_length_of_one_and_two_passes)
{
    for (int n = 0; n <= (backend_is_simulated ? 22 : 25); n++)
        assert_exact((call){n, n < 18 ? 3 : 1, .in_place = n % 2});
}

Test(library, the_large_column_tile_or_three_passes_on_a_smaller_card)
{
    assert_exact((call){24, 1});
}

Test(library, three_passes)
{
    backend_trust_kernels(); // The same kernels as above, and a shadow would take gigabytes.
    assert_exact((call){26, backend_is_simulated ? 1 : 3, .in_place = true});
}

Test(library, seeded_shapes_and_alignments)
{
    for (uint64_t seed = 0; seed < 60; seed++) {
        const int n = (int)(random_bits(seed, 0) % 18);

        assert_exact((call){n, random_bits(seed, 1) % ((1U << 15 >> n) + 2) + 1,
                            random_bits(seed, 2) % 4, random_bits(seed, 3) % 4,
                            random_bits(seed, 4) % 2});
    }
}

Test(library, refuses_bad_arguments_and_leaves_the_data_alone)
{
    const float input[16] = {1, 2, 3};
    float *x = to_device(input, sizeof input), after[16];
    const fwt_options uninitialised = {0};

    cr_assert_eq(fwt_transform(x, x, 0, 1, NULL), FWT_BAD_LENGTH);
    cr_assert_eq(fwt_transform(x, x, 12, 1, NULL), FWT_BAD_LENGTH);
    cr_assert_eq(fwt_transform(NULL, x, 8, 1, NULL), FWT_BAD_POINTER);
    cr_assert_eq(fwt_transform(x, NULL, 8, 1, NULL), FWT_BAD_POINTER);
    cr_assert_eq(fwt_transform((char *)x + 2, x + 8, 2, 1, NULL), FWT_BAD_POINTER);
    cr_assert_eq(fwt_transform(x, x + 7, 8, 1, NULL), FWT_OVERLAP);
    cr_assert_eq(fwt_transform(x + 7, x, 8, 1, NULL), FWT_OVERLAP);
    cr_assert_eq(fwt_transform(x, x, (size_t)1 << 62, 4, NULL), FWT_TOO_LARGE);
    cr_assert_eq(fwt_transform(x, x, 2, SIZE_MAX, NULL), FWT_TOO_LARGE);
    cr_assert_eq(fwt_transform(x, x, 8, 1, &uninitialised), FWT_BAD_OPTIONS);
    cr_assert_eq(fwt_transform(NULL, NULL, 128, 0, NULL), FWT_SUCCESS);
    from_device(after, x, sizeof after);
    cr_assert_arr_eq(after, input, sizeof after);
}

Test(library, every_status_has_its_own_message)
{
    for (int a = FWT_SUCCESS; a <= FWT_CUDA_ERROR + 1; a++)
        for (int b = FWT_SUCCESS; b < a; b++)
            cr_assert_str_neq(fwt_status_message(a), fwt_status_message(b));
}
