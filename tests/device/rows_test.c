/**
 * @file
 * The library with matrices, blocks, multipliers, padding and quantised output.
 */
#include "host/memory.h"
#include "quantized_reference.h"
#include "row_call.h"
#include "support/device_array.h"
#include "verify/random.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

static const element_type types[] = {BFLOAT16, FLOAT32, FLOAT16};

static const size_t model_lengths[] = {768,   3072,  6144,  5120,  3584, 7168,  14336,
                                       28672, 2304,  9216,  18432, 1408, 53248, 17408,
                                       25600, 13824, 18944, 11008, 2880};

static size_t draw(size_t count)
{
    static uint64_t drawn;

    return random_bits(20, drawn++) % count;
}

Test(rows, every_length_that_models_have)
{
    for (size_t i = 0; i < 2 * COUNT_OF(model_lengths); i++) {
        const size_t length = model_lengths[i / 2], order = fwt_hadamard_order(length);

        cr_assert_gt(order, 1);
        assert_rows((row_call){types[i % 2 ? 1 + i / 2 % 2 : 0],
                               length,
                               length < 4000 ? 5 : 1,
                               {.order = order, .transpose = i % 4 == 1},
                               .is_random = true});
    }
}

Test(rows, the_built_in_matrices_are_orthogonal)
{
    static float h[FWT_MAX_ORDER * FWT_MAX_ORDER];
    size_t found = 0;

    for (size_t turn = 0; turn / 2 <= FWT_MAX_ORDER; turn++) {
        const size_t order = turn / 2;
        size_t wrong = 0;

        if (fwt_hadamard_matrix(order, turn % 2, FWT_FLOAT32, h) != FWT_SUCCESS)
            continue;
        for (size_t pair = 0; pair < order * order; pair++) {
            float product = 0;

            for (size_t k = 0; k < order; k++)
                product += h[pair / order * order + k] * h[pair % order * order + k];
            wrong += fabsf(h[pair]) != 1 || product != (float)(pair % (order + 1) == 0 ? order : 0);
        }
        cr_assert_eq(wrong, 0, "order %zu", order);
        found++;
    }
    cr_assert_geq(found, 2 * 58);
    cr_assert_eq(fwt_hadamard_order(4096), 1);
    cr_assert_eq(fwt_hadamard_order(5120), 20);
    cr_assert_eq(fwt_hadamard_order(6), 0);
    cr_assert_eq(fwt_hadamard_order(10944), 0);
}

Test(rows, a_matrix_that_is_built_in_outlasts_a_reset_of_the_device)
{
    enum { ORDER = 20 };
    float identity[ORDER * ORDER] = {0}, h[ORDER * ORDER], y[ORDER * ORDER];

    for (size_t i = 0; i < ORDER; i++)
        identity[i * (ORDER + 1)] = 1;
    for (int turn = 0; turn < 6; turn++) {
        const fwt_options options = {
            sizeof options, 1, .inner = 1, .order = ORDER, .family = turn % 2, .transpose = 1};
        float *x = to_device(identity, sizeof identity);

        cr_assert_eq(fwt_transform(x, x, ORDER, ORDER, &options), FWT_SUCCESS);
        from_device(y, x, sizeof y);
        fwt_hadamard_matrix(ORDER, options.family, FWT_FLOAT32, h);
        cr_assert_arr_eq(y, h, sizeof h);
        if (turn == 3)
            CUDA_CHECK(cudaDeviceReset());
    }
}

/** Sizes stay small enough that float16 holds every sum. */
static row_call any_call(void)
{
    static const size_t orders[] = {0, 0, 0, 1, 3, 12, 20, 28, 33, 44, 108, 256};
    row_call c = {types[draw(3)], .batch = 1 + draw(5),
                  .options.order = orders[draw(COUNT_OF(orders))]};
    fwt_options *o = &c.options;
    const size_t order = o->order > 0 ? o->order : 1, block = order << draw(14 - bits_for(order));
    const bool is_tidy = draw(4) > 0;

    c.length = block * (1 + draw(block < 1024 ? 1 + 2048 / block : 2));
    o->block = c.length > block || draw(2) ? block : 0;
    o->pad = draw(4) == 0;
    if (o->pad)
        c.length -= draw((block + 1) / 2) / (is_tidy ? 8 : 1) * (is_tidy ? 8 : 1);
    o->transpose = (int)draw(2);
    o->pre = draw(2) ? GIVEN : NULL;
    o->post = draw(2) ? GIVEN : NULL;
    o->float32_multipliers = (int)draw(2);
    o->input_stride = draw(3) * (is_tidy ? 8 : 1);
    o->output_stride = draw(3) * (is_tidy ? 8 : 2);
    c.shift = is_tidy ? 0 : draw(2);
    o->inner_first = c.length < 512 && draw(2);
    o->inner = o->inner_first ? (size_t[]){3, 8, 56}[draw(3)] : 1;
    return c;
}

Test(rows, any_mixture_of_options)
{
    for (int turn = 0; turn < 400; turn++) {
        row_call c = any_call();

        c.is_random = turn % 4 == 0;
        c.in_place = !c.options.inner_first && draw(3) == 0;
        c.options.output_type = c.in_place ? FWT_LIKE_INPUT : draw(4);
        assert_rows(c);
    }
}

Test(rows, any_mixture_quantised)
{
    static const size_t groups[] = {0, 8, 16, 24, 32, 64, 96, 128, 256, 1024, 2048};

    for (int turn = 0; turn < 400;) {
        row_call c = any_call();
        fwt_options *o = &c.options;

        c.quantizes = true;
        c.format = turn % 4;
        o->group = c.format == FWT_FORMAT_MXFP4 ? 32 : groups[draw(COUNT_OF(groups))];
        o->group = o->group > 0 ? o->group : c.length;
        o->power_of_two_scales = c.format == FWT_FORMAT_FP8 && draw(2);
        o->clip =
            (c.format == FWT_FORMAT_INT8 || c.format == FWT_FORMAT_INT4) && draw(2) ? 0.75 : 0;
        if (c.length % o->group == 0 && (c.format != FWT_FORMAT_INT4 || c.length % 2 == 0)) {
            assert_rows(c);
            turn++;
        }
    }
}

Test(rows, blocks_of_128_in_each_format)
{
    for (int turn = 0; turn < 12; turn++) {
        const size_t group = turn % 4 == FWT_FORMAT_MXFP4 ? 32 : 128;

        assert_rows((row_call){types[turn / 4],
                               384,
                               45,
                               {.block = 128, .group = group},
                               .quantizes = true,
                               .format = turn % 4});
    }
}

Test(rows, a_block_that_fits_no_sm_takes_several_passes)
{
    const fwt_card t4 = {40, 64 << 10, 4 << 20, 0.27, 1};

    assert_rows(
        (row_call){FLOAT32, 28672, 2, {.order = 28, .pre = GIVEN, .post = GIVEN}, .card = &t4});
    assert_rows((row_call){BFLOAT16,
                           18944,
                           2,
                           {.order = 148, .output_stride = 8, .output_type = FWT_TO_FLOAT32},
                           .card = &t4});
    assert_rows((row_call){FLOAT16,
                           1 << 16,
                           1,
                           {.block = 1 << 15, .post = GIVEN},
                           .shift = 1,
                           .in_place = true,
                           .is_random = true,
                           .card = &t4});
    assert_rows((row_call){FLOAT32, 12 << 13, 1, {.order = 12}});
}

Test(rows, the_other_types_and_axes_have_blocks_and_padding_too)
{
    static const element_type all[] = {FLOAT64, INT32, INT64, FLOAT32, BFLOAT16};
    static const size_t shapes[][2] = {{3, 1}, {100, 1}, {3584, 1}, {7, 5}, {24, 64}, {200, 12}};

    for (size_t i = 0; i < COUNT_OF(all) * COUNT_OF(shapes); i++) {
        const size_t *shape = shapes[i / COUNT_OF(all)];
        const element_type type = all[i % COUNT_OF(all)];

        assert_rows((row_call){type,
                               shape[0],
                               3,
                               {.inner = shape[1], .input_stride = i % 3, .pad = 1},
                               .in_place = i % 2});
        assert_rows((row_call){type, 48, 3, {.inner = shape[1], .block = 16}});
    }
}

Test(rows, groups_of_zeros_infinities_and_nan)
{
    enum { LENGTH = 32, ROWS = 5 };
    const float x[ROWS][LENGTH] = {{0}, {1, INFINITY}, {1, 2, NAN}, {1e-40F}, {3e38F}};

    for (fwt_format format = FWT_FORMAT_FP8; format <= FWT_FORMAT_MXFP4; format++) {
        const size_t row_bytes = LENGTH * bits_of(ROW_FP8 + format) / 8;
        const bool is_integer = format == FWT_FORMAT_INT8 || format == FWT_FORMAT_INT4;
        const fwt_options options = {sizeof options, 1, .inner = 1, .block = 1, .group = LENGTH};
        unsigned char values[ROWS * LENGTH] = {0};
        float scales[ROWS] = {0};
        void *input = to_device(x, sizeof x), *its_values = to_device(x, sizeof values),
             *its_scales = to_device(x, sizeof scales);

        cr_assert_eq(fwt_quantize(input, its_values, its_scales, LENGTH, ROWS, format, &options),
                     FWT_SUCCESS);
        from_device(values, its_values, sizeof values);
        from_device(scales, its_scales, sizeof scales);
        CUDA_CHECK(cudaFree(input));
        cr_assert_arr_eq(values, (char[ROWS * LENGTH]){0}, 4 * row_bytes);
        cr_assert_eq(stored_scale(format, scales, 0), is_integer                 ? 0
                                                      : format == FWT_FORMAT_FP8 ? 1e-4F / 448
                                                                                 : 0x1p-127);
        cr_assert(isnan(stored_scale(format, scales, 1)) && isnan(stored_scale(format, scales, 2)));
        cr_assert_eq(stored_scale(format, scales, 3), stored_scale(format, scales, 0));
        cr_assert_eq(values[4 * row_bytes], ((int[]){0x7e, 127, 7, 7})[format]);
    }
}
