/**
 * @file
 * The calls that language models make, each of which has a quick path of its own in the library.
 */
#include "host/memory.h"
#include "row_call.h"

#include <criterion/criterion.h>

static const size_t lengths[] = {768, 2880, 3584, 4096, 5120, 11008, 13824, 14336, 18944, 28672};

/** Models use bfloat16 most, so it gets three turns in five. */
static element_type type_for(size_t turn)
{
    return (element_type[]){BFLOAT16, FLOAT16, BFLOAT16, FLOAT32, BFLOAT16}[turn % 5];
}

/** `c` on whole vectors of that length, whose matrix is built in on every other turn. */
static void assert_at_length(row_call c, size_t length, size_t batch, size_t turn)
{
    const size_t order = fwt_hadamard_order(length);

    c.type = type_for(turn);
    c.length = length;
    c.batch = batch;
    c.options.order = order > 1 ? order : 0;
    c.has_built_in_matrix = order > 1 && turn % 2 == 0;
    if (c.quantizes)
        c.options.group = c.format == FWT_FORMAT_INT8 ? length : length % 128 == 0 ? 128 : 64;
    assert_rows(c);
}

static void assert_at_each_length(row_call c)
{
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        assert_at_length(c, lengths[i], 1, i);
        assert_at_length(c, lengths[i], lengths[i] < 4096 ? 5 : 3, i + 1);
    }
}

Test(model_calls, plain)
{
    assert_at_each_length((row_call){.is_random = true});
}

Test(model_calls, with_signs_before_and_after)
{
    assert_at_each_length((row_call){.options = {.pre = GIVEN, .post = GIVEN}});
}

Test(model_calls, with_the_matrix_transposed)
{
    assert_at_each_length((row_call){.options = {.transpose = 1}});
}

Test(model_calls, in_place)
{
    assert_at_each_length((row_call){.in_place = true});
}

Test(model_calls, to_int8)
{
    assert_at_each_length((row_call){.quantizes = true, .format = FWT_FORMAT_INT8});
}

Test(model_calls, to_fp8)
{
    assert_at_each_length(
        (row_call){.options = {.pre = GIVEN}, .quantizes = true, .format = FWT_FORMAT_FP8});
}

/** A matrix that is padded with zeros must not meet the next vector, since 0 times infinity is NaN.
 */
Test(model_calls, an_infinity_spoils_only_its_own_vector)
{
    for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++)
        assert_at_length(
            (row_call){.has_infinity = true, .quantizes = i % 2, .format = FWT_FORMAT_INT8},
            lengths[i / 2], 3, i / 2);
    for (size_t order = 16; order <= FWT_MAX_ORDER; order *= 2)
        assert_rows((row_call){BFLOAT16, order, 19, {.order = order}, .has_infinity = true});
    assert_rows((row_call){BFLOAT16, 16, 2, {.inner = 24, .inner_first = 1}, .has_infinity = true});
}

Test(model_calls, a_dense_matrix_as_the_block)
{
    for (size_t order = 16, turn = 0; order <= FWT_MAX_ORDER; order *= 2) {
        for (size_t batch = 1; batch <= 23; batch += 22) {
            const fwt_options o = {.block = order, .order = order, .transpose = turn % 3 == 1};

            assert_rows((row_call){BFLOAT16, 768, batch, o, .is_random = true});
            assert_rows(
                (row_call){turn % 2 ? FLOAT16 : FLOAT32, 768, batch, o, .in_place = turn % 3 == 0});
            turn++;
        }
    }
}

static const row_call with_blocks[] = {
    {.length = 4096, .batch = 3, .options = {.block = 16}},
    {.length = 384, .batch = 7, .options = {.block = 128, .float32_multipliers = 1}},
    {.length = 24, .batch = 5, .options = {.block = 4}},
    {.length = 100, .batch = 3, .options = {.block = 32, .pad = 1}, .shift = 1},
    {.length = 4096, .batch = 2, .options = {.block = 2048}, .in_place = true},
    {.length = 1536, .batch = 3, .options = {.block = 768, .order = 12}},
    {.length = 768, .batch = 3, .options = {.block = 256, .order = 256}},
    {.length = 1 << 17, .batch = 1, .options = {.block = 1 << 16}, .is_random = true},
    {.length = 512,
     .batch = 3,
     .options = {.block = 16, .group = 32},
     .quantizes = true,
     .format = FWT_FORMAT_MXFP4},
};

/** First `pre` is as long as a block, then `post`, and then both. */
Test(model_calls, factors_as_long_as_a_block)
{
    for (size_t turn = 0; turn < 3 * COUNT_OF(with_blocks); turn++) {
        row_call c = with_blocks[turn / 3];
        fwt_options *o = &c.options;

        c.type = type_for(turn);
        o->pre = o->post = GIVEN;
        o->pre_length = turn % 3 != 1 ? o->block : 0;
        o->post_length = turn % 3 != 0 ? o->block : 0;
        assert_rows(c);
    }
}

/** The vectors are the columns of `batch` matrices. Some widths are not whole packs of 8. */
static const row_call in_columns[] = {
    {.length = 64, .batch = 1, .options = {.inner = 256, .block = 16}},
    {.length = 160, .batch = 2, .options = {.inner = 136, .block = 16, .input_stride = 8}},
    {.length = 96, .batch = 3, .options = {.inner = 5, .block = 16}},
    {.length = 32, .batch = 1, .options = {.inner = 24, .block = 16}, .shift = 1},
    {.length = 64, .batch = 2, .options = {.inner = 72, .block = 32}},
    {.length = 32, .batch = 2, .options = {.inner = 8, .block = 4}},
};

static row_call columns_with_signs(size_t turn)
{
    row_call c = in_columns[turn / 2];

    c.type = type_for(turn);
    c.options.pre = GIVEN;
    c.options.pre_length = turn % 2 ? c.options.block : 0;
    return c;
}

Test(model_calls, small_blocks_with_signs_along_axis_0)
{
    for (size_t turn = 0; turn < 2 * COUNT_OF(in_columns); turn++) {
        row_call c = columns_with_signs(turn);

        c.options.post = turn % 3 == 1 ? GIVEN : NULL;
        c.in_place = turn % 3 == 2;
        c.is_random = turn % 4 == 3;
        assert_rows(c);
    }
    assert_rows((row_call){BFLOAT16, 16, 1, {.inner = 24, .pre = GIVEN}, .has_infinity = true});
}

Test(model_calls, small_blocks_with_signs_from_columns_to_four_bits)
{
    for (size_t turn = 0; turn < 4 * COUNT_OF(in_columns); turn++) {
        row_call c = columns_with_signs(turn / 2);
        const bool is_nvfp4 = turn % 2;

        c.quantizes = true;
        c.format = is_nvfp4 ? FWT_FORMAT_NVFP4 : FWT_FORMAT_MXFP4;
        c.tensor_scale = 0.003F;
        c.options.inner_first = 1;
        c.options.group = is_nvfp4 ? 16 : 32;
        c.options.scale_layout = turn % 3;
        c.options.tensor_scale_is_given = is_nvfp4 && turn % 8 < 4;
        assert_rows(c);
    }
}
