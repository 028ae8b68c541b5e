/**
 * @file
 * What the library refuses, and what it must not.
 */
#include "fwt.h"
#include "support/device_array.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdint.h>

/** The default options, but for the fields given. */
#define WITH(...) (&(fwt_options){.struct_size = sizeof(fwt_options), __VA_ARGS__})
#define PLAIN .scale = 1, .inner = 1

static const float input[32] = {1, 2, 3};
static float *x;

static void upload(void)
{
    x = to_device(input, sizeof input);
}

static void assert_untouched(void)
{
    float after[32];

    from_device(after, x, sizeof after);
    cr_assert_arr_eq(after, input, sizeof after);
}

TestSuite(arguments, .init = upload);

Test(arguments, lengths_and_sizes)
{
    cr_assert_eq(fwt_transform(x, x, 0, 1, NULL), FWT_BAD_LENGTH);
    cr_assert_eq(fwt_transform(x, x, 12, 1, NULL), FWT_BAD_LENGTH);
    cr_assert_eq(fwt_transform(x, x, (size_t)1 << 63, 4, NULL), FWT_TOO_LARGE);
    cr_assert_eq(fwt_transform(x, x, 2, SIZE_MAX, NULL), FWT_TOO_LARGE);
    cr_assert_eq(fwt_transform(x, x, 2, 1, WITH(.scale = 1, .inner = (size_t)1 << 63)),
                 FWT_TOO_LARGE);
    cr_assert_eq(fwt_transform(x, x, 2, 2, WITH(PLAIN, .output_stride = SIZE_MAX)), FWT_TOO_LARGE);
    cr_assert_eq(fwt_transform(x, x, 4, 2, WITH(PLAIN, .input_stride = 3)), FWT_BAD_STRIDE);
    assert_untouched();
}

Test(arguments, empty_arrays_succeed)
{
    cr_assert_eq(fwt_transform(NULL, NULL, 128, 0, NULL), FWT_SUCCESS);
    cr_assert_eq(fwt_transform(x, x, 8, 2, WITH(.scale = 1, .inner = 0)), FWT_SUCCESS);
    assert_untouched();
}

Test(arguments, pointers)
{
    float on_host[8] = {0};

    cr_assert_eq(fwt_transform(NULL, x, 8, 1, NULL), FWT_BAD_POINTER);
    cr_assert_eq(fwt_transform(x, NULL, 8, 1, NULL), FWT_BAD_POINTER);
    cr_assert_eq(fwt_transform((char *)x + 2, x + 8, 2, 1, NULL), FWT_BAD_POINTER);
    cr_assert_eq(fwt_transform(x, x + 9, 2, 1, WITH(PLAIN, .type = FWT_INT64)), FWT_BAD_POINTER);
    cr_assert_eq(fwt_transform(on_host, x, 8, 1, NULL), FWT_BAD_DEVICE);
    cr_assert_eq(fwt_transform(x, on_host, 8, 1, NULL), FWT_BAD_DEVICE);
    cr_assert_eq(fwt_transform(x, x, 8, 1, WITH(PLAIN, .scratch = on_host)), FWT_BAD_DEVICE);
    assert_untouched();
}

Test(arguments, options)
{
    fwt_options later = FWT_DEFAULT_OPTIONS;

    later.struct_size += 8;
    cr_assert_eq(fwt_transform(x, x, 8, 1, &(fwt_options){0}), FWT_BAD_OPTIONS);
    cr_assert_eq(fwt_transform(x, x, 8, 1, &later), FWT_BAD_OPTIONS);
    cr_assert_eq(fwt_transform(x, x, 8, 1, WITH(PLAIN, .type = 8)), FWT_BAD_TYPE);
    cr_assert_eq(fwt_transform(x, x, 8, 1, WITH(.scale = NAN, .inner = 1)), FWT_BAD_SCALE);
    cr_assert_eq(fwt_transform(x, x, 8, 1, WITH(.scale = 1e40, .inner = 1)), FWT_BAD_SCALE);
    cr_assert_eq(fwt_transform(x, x, 8, 1, WITH(.scale = 2, .type = FWT_INT32)), FWT_BAD_SCALE);
    assert_untouched();
}

/** Every placing of two arrays of 3 x 2 elements, against a count of the elements they share. */
Test(arguments, overlap_is_refused_and_lying_in_each_others_gaps_is_not)
{
    for (int turn = 0; turn < 4 * 4 * 25; turn++) {
        const int from = 2 + turn % 4, to = 2 + turn / 4 % 4, distance = turn / 16 - 12;
        int shared = 0;

        for (int i = 0; i < 36; i++)
            shared += i % 6 / 2 * from + i % 2 == distance + i / 12 * to + i / 6 % 2;

        const fwt_status status =
            fwt_transform(x + (distance < 0 ? -distance : 0), x + (distance > 0 ? distance : 0), 2,
                          3, WITH(PLAIN, .input_stride = from, .output_stride = to));
        if (from == to)
            cr_assert_eq(status, shared > 0 && distance != 0 ? FWT_OVERLAP : FWT_SUCCESS);
        else if (shared > 0)
            cr_assert_eq(status, FWT_OVERLAP);
    }
    CUDA_CHECK(cudaFree(x));
}

Test(arguments, blocks_matrices_and_multipliers)
{
    const float *more = x + 24;

    cr_assert_eq(fwt_transform(x, x, 12, 1, WITH(PLAIN, .block = 8)), FWT_BAD_LENGTH);
    cr_assert_eq(fwt_transform(x, x, 12, 1, WITH(PLAIN, .block = 6, .pad = 1)), FWT_BAD_LENGTH);
    cr_assert_eq(fwt_transform(x, x, 10, 1, WITH(PLAIN, .matrix = more, .order = 2)),
                 FWT_BAD_LENGTH);
    cr_assert_eq(fwt_transform(x, x, 6, 1, WITH(PLAIN, .order = 6)), FWT_BAD_MATRIX);
    cr_assert_eq(fwt_transform(x, x, 257, 1, WITH(PLAIN, .matrix = more, .order = 257)),
                 FWT_BAD_MATRIX);
    cr_assert_eq(fwt_transform(x, x, 8, 1, WITH(PLAIN, .pre = x + 7)), FWT_OVERLAP);
    cr_assert_eq(fwt_transform(x, x, 8, 1, WITH(PLAIN, .output_type = FWT_TO_FLOAT16)),
                 FWT_OVERLAP);
    cr_assert_eq(fwt_transform(x, x, 8, 1, WITH(PLAIN, .post = input)), FWT_BAD_DEVICE);
    cr_assert_eq(fwt_transform(x, x, 4, 1, WITH(PLAIN, .type = FWT_FLOAT64, .pre = more)),
                 FWT_UNSUPPORTED);
    cr_assert_eq(fwt_transform(x, x, 4, 1, WITH(.scale = 1, .inner = 2, .pre = more)),
                 FWT_UNSUPPORTED);
    cr_assert_eq(fwt_transform(x, x, (1 << 20) - 1, 1, WITH(PLAIN, .pad = 1)), FWT_TOO_LONG);
    assert_untouched();
}

Test(arguments, quantising)
{
    float *values = x + 16, *scales = x + 24;

    cr_assert_eq(fwt_quantize(x, values, scales, 16, 1, FWT_FORMAT_FP8, NULL), FWT_BAD_GROUP);
    cr_assert_eq(fwt_quantize(x, values, scales, 16, 1, 4, NULL), FWT_BAD_GROUP);
    cr_assert_eq(fwt_quantize(x, values, scales, 1, 1, FWT_FORMAT_INT4, NULL), FWT_BAD_GROUP);
    cr_assert_eq(fwt_quantize(x, values, scales, 16, 1, FWT_FORMAT_INT8, WITH(PLAIN, .group = 4)),
                 FWT_BAD_GROUP);
    cr_assert_eq(fwt_quantize(x, values, scales, 32, 1, FWT_FORMAT_MXFP4,
                              WITH(PLAIN, .power_of_two_scales = 1)),
                 FWT_BAD_GROUP);
    cr_assert_eq(fwt_quantize(x, values, scales, 16, 1, FWT_FORMAT_INT8, WITH(PLAIN, .clip = 1.5)),
                 FWT_BAD_GROUP);
    cr_assert_eq(fwt_quantize(x, values, scales, 16, 1, FWT_FORMAT_MXFP4, WITH(PLAIN, .group = 16)),
                 FWT_BAD_GROUP);
    cr_assert_eq(fwt_quantize(x, values, NULL, 16, 1, FWT_FORMAT_INT8, NULL), FWT_BAD_POINTER);
    cr_assert_eq(fwt_quantize(x, x, scales, 16, 1, FWT_FORMAT_INT8, NULL), FWT_OVERLAP);
    cr_assert_eq(fwt_quantize(x, values, values + 3, 16, 1, FWT_FORMAT_INT8, NULL), FWT_OVERLAP);
    cr_assert_eq(fwt_quantize(NULL, NULL, NULL, 16, 0, FWT_FORMAT_INT8, NULL), FWT_SUCCESS);
    assert_untouched();
}

/** A caller that was compiled against the first release must find its fields where they were. */
Test(arguments, the_first_layout_of_the_options_holds)
{
    const struct {
        size_t struct_size;
        double scale;
        void *stream;
        int type;
        size_t inner, input_stride, output_stride;
        void *scratch;
    } first = {64, 2, NULL, 6, 1, 2, 4, NULL};
    float after[32];

    cr_assert_eq(fwt_transform(x, x + 16, 2, 2, (const fwt_options *)&first), FWT_SUCCESS);
    from_device(after, x, sizeof after);
    cr_assert_arr_eq(after + 16, ((float[]){8, 4, -4, 4}), 4 * sizeof(float));
}

Test(arguments, every_status_has_its_own_message)
{
    for (int a = FWT_SUCCESS; a <= FWT_RANKS_DISAGREE + 1; a++)
        for (int b = FWT_SUCCESS; b < a; b++)
            cr_assert_str_neq(fwt_status_message(a), fwt_status_message(b));
    cr_assert_str_eq(fwt_status_message(FWT_CUDA_ERROR + cudaErrorMemoryAllocation),
                     cudaGetErrorString(cudaErrorMemoryAllocation));
    assert_untouched();
}
