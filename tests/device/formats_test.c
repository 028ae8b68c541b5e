/**
 * @file
 * Four bits as GEMMs take them: the rules of MXFP4 and NVFP4, and the layouts of the scales.
 */
#include "host/memory.h"
#include "quantized_reference.h"
#include "row_call.h"
#include "support/device_array.h"

#include <criterion/criterion.h>
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum { MXFP4_GROUP = 32, NVFP4_GROUP = 16 };

/** The magnitudes halfway between two values of E2M1. */
static const float ties[] = {0.25F, 0.75F, 1.25F, 1.75F, 2.5F, 3.5F, 5};

static const element_type types[] = {BFLOAT16, FLOAT32, FLOAT16};

static size_t group_of(fwt_format format)
{
    return format == FWT_FORMAT_MXFP4   ? MXFP4_GROUP
           : format == FWT_FORMAT_NVFP4 ? NVFP4_GROUP
                                        : 128;
}

/** A call that only quantises, since the transform of a block of 1 changes nothing. */
static row_call quantizing(fwt_format format, const float *input, size_t groups)
{
    return (row_call){FLOAT32,
                      group_of(format),
                      groups,
                      {.scale = 1, .block = 1, .group = group_of(format)},
                      .quantizes = true,
                      .format = format,
                      .input = input};
}

/** For a `direction` of 0, 1 or 2: the float just below `value`, itself, or the one just above. */
static float nudged(float value, size_t direction)
{
    return direction == 1 ? value : nextafterf(value, direction == 0 ? 0 : INFINITY);
}

/**
 * Quantises groups that lie on the edges of the rule. For each exponent, the amax takes `unit`
 * times every sixteenth of that binade, which has the ties of E4M3 and the steps of E8M0, and the
 * floats on either side. The group's other results lie on the ties of E2M1 at its scale, or a float
 * away.
 */
static void assert_edges(row_call c, float unit, int first_exponent, int last_exponent)
{
    const quantizer q = {c.format, &c.options, c.tensor_scale};
    const float t = c.format == FWT_FORMAT_NVFP4 ? c.tensor_scale : 1;

    c.batch = (size_t)(last_exponent - first_exponent + 1) * 16 * 3;
    float *x = allocate(c.batch * c.length, sizeof *x);
    for (size_t g = 0; g < c.batch; g++) {
        const float step = ldexpf(1 + (float)(g / 3 % 16) / 16, first_exponent + (int)(g / 48));
        const double amax = nudged(step * unit, g % 3);
        const double scale = scale_of_group(&q, &amax, 1) * t;

        for (size_t i = 0; i < c.length; i++) {
            const float tie = nudged((float)(ties[i % 7] * scale), (g + i / 7) % 3);
            const float magnitude = i == g % c.length ? (float)amax : fminf(tie, (float)amax);

            x[g * c.length + i] = (g / 2 + i) % 2 ? -magnitude : magnitude;
        }
    }
    c.input = x;
    assert_rows(c);
    free(x);
}

/** These bytes follow from the formats' definitions, and so they check the reference's reading. */
Test(formats, known_bytes)
{
    const float x[MXFP4_GROUP] = {7, -0.25F, 0.75F, 1.25F, 1.75F, 2.5F, -3.5F, 5, [16] = 3, -1};
    const float t = 0.5F;
    const struct {
        fwt_format format;
        int rounds_up;
        uint8_t scales[2], values[MXFP4_GROUP / 2];
    } cases[] = {
        // The scale is 1, so 7 is clamped, and the next seven results are ties.
        {FWT_FORMAT_MXFP4, 0, {127}, {0x87, 0x22, 0x44, 0x6e, [8] = 0xa5}},
        {FWT_FORMAT_MXFP4, 1, {128}, {0x86, 0x11, 0x22, 0x4c, [8] = 0x93}},
        // 7 / 6 / t rounds to a scale of 2.25, and 3 / 6 / t is 1.
        {FWT_FORMAT_NVFP4, 0, {0x41, 0x38}, {0x87, 0x21, 0x43, 0x6d, [8] = 0xc7}},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const bool is_nvfp4 = cases[i].format == FWT_FORMAT_NVFP4;
        const fwt_options o = {sizeof o,
                               1,
                               .inner = 1,
                               .block = 1,
                               .round_scales_up = cases[i].rounds_up,
                               .tensor_scale = is_nvfp4 ? to_device(&t, sizeof t) : NULL,
                               .tensor_scale_is_given = is_nvfp4};
        uint8_t values[MXFP4_GROUP / 2] = {0}, scales[2] = {0};
        void *input = to_device(x, sizeof x), *its_values = to_device(values, sizeof values),
             *its_scales = to_device(scales, sizeof scales);

        cr_assert_eq(
            fwt_quantize(input, its_values, its_scales, MXFP4_GROUP, 1, cases[i].format, &o),
            FWT_SUCCESS);
        from_device(values, its_values, sizeof values);
        from_device(scales, its_scales, sizeof scales);
        CUDA_CHECK(cudaFree(input));
        CUDA_CHECK(cudaFree(o.tensor_scale));
        cr_assert_arr_eq(scales, cases[i].scales, sizeof scales, "case %zu", i);
        cr_assert_arr_eq(values, cases[i].values, sizeof values, "case %zu", i);
    }
}

static void assert_mxfp4_edges(bool rounds_up)
{
    static const int exponents[][2] = {{-148, -147}, {-130, -123}, {-1, 3}, {126, 127}};
    row_call c = quantizing(FWT_FORMAT_MXFP4, NULL, 0);

    c.options.round_scales_up = rounds_up;
    for (size_t i = 0; i < COUNT_OF(exponents); i++)
        assert_edges(c, 1, exponents[i][0], exponents[i][1]);
}

Test(formats, mxfp4_at_its_edges)
{
    assert_mxfp4_edges(false);
}

Test(formats, mxfp4_rounded_up_at_its_edges)
{
    assert_mxfp4_edges(true);
}

/**
 * The scales run from those that round to 0, through the subnormal ones, to those that are clamped.
 * Where t is no power of two, a division or a fused multiply-add would round some ties otherwise.
 */
Test(formats, nvfp4_at_its_edges)
{
    static const float tensor_scales[] = {1, 0.3F, 7.7e-5F, 0x1p-117F, 0x1.1p114F};
    row_call c = quantizing(FWT_FORMAT_NVFP4, NULL, 0);

    c.options.tensor_scale_is_given = 1;
    for (size_t i = 0; i < COUNT_OF(tensor_scales); i++) {
        c.tensor_scale = tensor_scales[i];
        assert_edges(c, 6 * c.tensor_scale, -12, 9);
    }
}

/** Zeros, NaN, infinities, tiny, ordinary and huge results, in rows that each fill an MXFP4 group.
 */
static const float special[][MXFP4_GROUP] = {{0, -0.0F},
                                             {1, 2, NAN, -3},
                                             {-INFINITY, 1e30F, [16] = 1e30F, [31] = INFINITY},
                                             {1e-40F, -1e-41F},
                                             {-1e-33F, [16] = 1e-35F},
                                             {-5, 1, [16] = -1e-6F, [31] = 1e-7F},
                                             {FLT_MAX, -1e38F, -1}};

Test(formats, mxfp4_rounded_up_with_special_groups)
{
    row_call c = quantizing(FWT_FORMAT_MXFP4, special[0], COUNT_OF(special));

    c.options.round_scales_up = 1;
    assert_rows(c);
}

/** Each further row has the largest finite group so far, unless it has none. */
Test(formats, nvfp4_finds_its_tensor_scale_among_the_finite_groups)
{
    for (size_t rows = 1; rows <= COUNT_OF(special); rows++)
        assert_rows(quantizing(FWT_FORMAT_NVFP4, special[0], 2 * rows));
    assert_rows(quantizing(FWT_FORMAT_NVFP4, special[2], 2));
}

Test(formats, nvfp4_with_a_given_tensor_scale_in_and_out_of_range)
{
    static const float given[] = {1,  0x1p-117F, 0x1p117F, 0x1.fffffep-118F, 0x1.000002p117F, 0,
                                  -1, INFINITY,  NAN};
    row_call c = quantizing(FWT_FORMAT_NVFP4, special[0], 2 * COUNT_OF(special));

    c.options.tensor_scale_is_given = 1;
    for (size_t i = 0; i < COUNT_OF(given); i++) {
        c.tensor_scale = given[i];
        assert_rows(c);
    }
}

/** The shapes have whole tiles of scales, tiles that lack vectors or groups or both, and gaps. */
static const row_call transforms[] = {
    {.length = 128, .batch = 128},
    {.length = 128, .batch = 1, .options = {.pre = GIVEN}},
    {.length = 32, .batch = 131, .options = {.block = 16}},
    {.length = 160, .batch = 257, .options = {.block = 32, .post = GIVEN}},
    {.length = 384, .batch = 45, .options = {.block = 128}},
    {.length = 4096, .batch = 3, .options = {.input_stride = 8, .output_stride = 16}},
    {.length = 3584, .batch = 2, .options = {.order = 28}},
    {.length = 96, .batch = 5, .options = {.order = 12}, .shift = 1},
    {.length = 128, .batch = 3, .options = {.inner = 56, .inner_first = 1}},
};

/** Quantises each of `transforms` whose length has whole groups, as `rule` says. */
static void assert_transforms(fwt_format format, fwt_options rule)
{
    for (size_t i = 0; i < COUNT_OF(transforms); i++) {
        row_call c = transforms[i];

        c.type = types[(i + rule.scale_layout) % COUNT_OF(types)];
        c.quantizes = true;
        c.format = format;
        c.tensor_scale = 0.003F;
        c.options.group = group_of(format);
        c.options.round_scales_up = rule.round_scales_up;
        c.options.scale_layout = rule.scale_layout;
        c.options.tensor_scale_is_given = rule.tensor_scale_is_given;
        if (c.length % c.options.group == 0)
            assert_rows(c);
    }
}

Test(formats, mxfp4_rounded_up_after_a_transform)
{
    assert_transforms(FWT_FORMAT_MXFP4, (fwt_options){.round_scales_up = 1});
}

Test(formats, nvfp4_after_a_transform)
{
    assert_transforms(FWT_FORMAT_NVFP4, (fwt_options){.tensor_scale_is_given = 1});
    assert_transforms(FWT_FORMAT_NVFP4, (fwt_options){.tensor_scale_is_given = 0});
}

Test(formats, scales_in_columns)
{
    for (fwt_format format = FWT_FORMAT_FP8; format <= FWT_FORMAT_NVFP4; format++)
        assert_transforms(format, (fwt_options){.scale_layout = FWT_SCALES_IN_COLUMNS});
}

Test(formats, scales_in_tiles)
{
    for (fwt_format format = FWT_FORMAT_MXFP4; format <= FWT_FORMAT_NVFP4; format++)
        assert_transforms(format, (fwt_options){.scale_layout = FWT_SCALES_IN_TILES});
}
