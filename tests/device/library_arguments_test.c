/**
 * @file
 * What the library refuses, and what it must not.
 */
#include "fwt.h"
#include "host/memory.h"
#include "request.h"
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
    cr_assert_eq(fwt_transform(x, x, (1 << 20) - 1, 1, WITH(PLAIN, .pad = 1)), FWT_TOO_LONG);
    assert_untouched();
}

Test(arguments, quantising)
{
    float *values = x + 16, *scales = x + 24;

    cr_assert_eq(fwt_quantize(x, values, scales, 16, 1, FWT_FORMAT_FP8, NULL), FWT_BAD_GROUP);
    cr_assert_eq(fwt_quantize(x, values, scales, 16, 1, 5, NULL), FWT_BAD_GROUP);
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

/** Without `inner_first`, only blocks up to 128 take factors, and none a matrix or another format.
 */
Test(arguments, options_along_another_axis)
{
    float *in = to_device((float[3 * 512]){0}, 3 * 512 * sizeof(float)), *out = in + 512,
          *more = out + 512;

    cr_assert_eq(fwt_transform(in, out, 256, 1, WITH(.scale = 1, .inner = 2, .pre = more)),
                 FWT_UNSUPPORTED);
    cr_assert_eq(fwt_transform(in, out, 12, 1, WITH(.scale = 1, .inner = 2, .order = 12)),
                 FWT_UNSUPPORTED);
    cr_assert_eq(
        fwt_transform(in, out, 16, 1, WITH(.scale = 1, .inner = 2, .output_type = FWT_TO_FLOAT16)),
        FWT_UNSUPPORTED);
    cr_assert_eq(fwt_quantize(in, out, more, 32, 1, FWT_FORMAT_MXFP4, WITH(.scale = 1, .inner = 2)),
                 FWT_UNSUPPORTED);
    CUDA_CHECK(cudaFree(in));
    assert_untouched();
}

Test(arguments, factors_number_the_length_or_the_block)
{
    const struct {
        size_t length, block, given, used; /**< `used` is 0 for a refusal. */
    } cases[] = {{16, 4, 0, 16}, {16, 4, 16, 16}, {16, 4, 4, 4}, {14, 4, 4, 4}, {14, 0, 16, 14},
                 {16, 4, 8, 0},  {16, 4, 2, 0},   {16, 0, 4, 0}, {14, 4, 16, 0}};

    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const bool is_post = i % 2;
        const size_t length = cases[i / 2].length, used = cases[i / 2].used;
        fwt_options o = *WITH(PLAIN, .block = cases[i / 2].block, .pad = 1);
        request r;

        // The output starts where the factors end, so counting one too many is an overlap.
        *(is_post ? &o.post : &o.pre) = x + 16 - used;
        *(is_post ? &o.post_length : &o.pre_length) = cases[i / 2].given;
        cr_assert_eq(fwt_check(x + 16, x + 16, length, 1, &o, &r),
                     used > 0 ? FWT_SUCCESS : FWT_BAD_LENGTH, "case %zu", i / 2);
        if (used > 0) {
            cr_assert_eq(is_post ? r.rows.post_length : r.rows.pre_length, used);
            cr_assert_eq(is_post ? r.rows.pre_length : r.rows.post_length, length);
            cr_assert_eq(fwt_check(x + 15, x + 15, length, 1, &o, &r), FWT_OVERLAP);
        }
    }
    assert_untouched();
}

/**
 * Two float32 vectors of 32 elements. The call is only checked, so host memory serves. The scales
 * come first, with as much room before the input as each case gives them.
 */
Test(arguments, options_of_the_scales)
{
    enum { INPUT = 128, VALUES = INPUT + 64, SPARE = VALUES + 16 };
    static _Alignas(16) float memory[SPARE + 2];
    float *const spare = memory + SPARE;
    const fwt_scale_layout tiles = FWT_SCALES_IN_TILES, columns = FWT_SCALES_IN_COLUMNS;
    const fwt_format int8 = FWT_FORMAT_INT8, mx = FWT_FORMAT_MXFP4, nv = FWT_FORMAT_NVFP4;
    const struct {
        fwt_status status;
        fwt_format format;
        size_t room; /**< In bytes. */
        const fwt_options *options;
    } cases[] = {
        {FWT_SUCCESS, nv, 4, WITH(PLAIN, .tensor_scale = spare)},
        {FWT_SUCCESS, nv, 5, WITH(PLAIN, .tensor_scale = spare, .group = 16)},
        {FWT_SUCCESS, mx, 2, WITH(PLAIN, .round_scales_up = 1, .scale_layout = columns)},
        {FWT_SUCCESS, int8, 8, WITH(PLAIN, .scale_layout = columns)},
        {FWT_SUCCESS, mx, 512, WITH(PLAIN, .scale_layout = tiles)},
        {FWT_SUCCESS, nv, 4,
         WITH(PLAIN, .tensor_scale = memory + INPUT, .tensor_scale_is_given = 1)},
        {FWT_BAD_GROUP, nv, 4, WITH(PLAIN, .tensor_scale = spare, .group = 32)},
        {FWT_BAD_GROUP, nv, 4, WITH(PLAIN, .tensor_scale = spare, .clip = 0.5)},
        {FWT_BAD_GROUP, nv, 4, WITH(PLAIN, .tensor_scale = spare, .power_of_two_scales = 1)},
        {FWT_BAD_GROUP, nv, 4, WITH(PLAIN, .tensor_scale = spare, .round_scales_up = 1)},
        {FWT_BAD_GROUP, int8, 8, WITH(PLAIN, .round_scales_up = 1)},
        {FWT_BAD_GROUP, mx, 2, WITH(PLAIN, .tensor_scale = spare)},
        {FWT_BAD_GROUP, mx, 2, WITH(PLAIN, .tensor_scale_is_given = 1)},
        {FWT_BAD_GROUP, mx, 512, WITH(PLAIN, .scale_layout = 3)},
        {FWT_BAD_GROUP, int8, 512, WITH(PLAIN, .scale_layout = tiles)},
        {FWT_BAD_GROUP, FWT_FORMAT_FP8, 512, WITH(PLAIN, .group = 32, .scale_layout = tiles)},
        {FWT_BAD_POINTER, nv, 4, NULL},
        {FWT_BAD_POINTER, nv, 4, WITH(PLAIN, .tensor_scale_is_given = 1)},
        {FWT_BAD_POINTER, nv, 4, WITH(PLAIN, .tensor_scale = (void *)((char *)spare + 2))},
        {FWT_BAD_POINTER, mx, 504, WITH(PLAIN, .scale_layout = tiles)},
        {FWT_BAD_POINTER, int8, 9, WITH(PLAIN, .scale_layout = columns)},
        {FWT_OVERLAP, nv, 3, WITH(PLAIN, .tensor_scale = spare)},
        {FWT_OVERLAP, mx, 496, WITH(PLAIN, .scale_layout = tiles)},
        {FWT_OVERLAP, nv, 4, WITH(PLAIN, .tensor_scale = memory + INPUT)},
        {FWT_OVERLAP, nv, 4, WITH(PLAIN, .tensor_scale = memory, .pre = memory)},
        {FWT_OVERLAP, nv, 4,
         WITH(PLAIN, .tensor_scale = memory + VALUES, .tensor_scale_is_given = 1)},
        {FWT_OVERLAP, nv, 4,
         WITH(PLAIN, .tensor_scale = memory + INPUT - 1, .tensor_scale_is_given = 1)},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        request r;

        cr_assert_eq(fwt_check_quantize(memory + INPUT, memory + VALUES,
                                        (char *)(memory + INPUT) - cases[i].room, 32, 2,
                                        cases[i].format, cases[i].options, &r),
                     cases[i].status, "case %zu", i);
    }
    cr_assert_eq(fwt_quantize(x, x + 16, x + 24, 8, 1, nv, WITH(PLAIN, .tensor_scale = x + 28)),
                 FWT_BAD_GROUP);
    cr_assert_eq(fwt_quantize(x, x + 16, x + 24, 16, 1, nv, WITH(PLAIN, .tensor_scale = spare)),
                 FWT_BAD_DEVICE);
    cr_assert_eq(fwt_quantize(NULL, NULL, NULL, 16, 0, nv, NULL), FWT_SUCCESS);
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
