/**
 * @file
 * The paths that the library takes on other cards than the one at hand, and for arrays too large to
 * simulate. A card with one SM makes a small array take a large one's path.
 */
#include "host/memory.h"
#include "launch.h"
#include "row_call.h"
#include "support/device_array.h"

#include <criterion/criterion.h>

static fwt_card card_at_hand(void)
{
    fwt_card card;

    CUDA_CHECK(fwt_read_card(0, &(request){.scalar_bytes = 4, .inner = 1}, &card));
    return card;
}

/** Each length has another shape of X. The turn chooses the type and the options. */
static row_call call_at(size_t length, size_t batch, size_t turn)
{
    const size_t order = fwt_hadamard_order(length);
    row_call c = {turn % 3 == 1 ? FLOAT16 : BFLOAT16,
                  length,
                  batch,
                  {.order = order > 1 ? order : 0, .pre = turn % 2 || order == 1 ? GIVEN : NULL},
                  .quantizes = turn % 4 >= 2,
                  .format = turn % 4 == 2 ? FWT_FORMAT_INT8 : FWT_FORMAT_FP8};

    c.options.group = !c.quantizes ? 0 : c.format == FWT_FORMAT_INT8 ? length : 16;
    c.options.input_stride = turn % 5 == 0 ? 24 : 0;
    c.in_place = !c.quantizes && turn % 3 == 0;
    return c;
}

Test(row_paths, a_card_without_wgmma)
{
    static const size_t lengths[] = {768, 2880, 4096, 5120, 11008};
    fwt_card card = card_at_hand();

    card.has_wgmma = false;
    for (size_t turn = 0; turn < 4 * COUNT_OF(lengths); turn++) {
        row_call c = call_at(lengths[turn / 4], 2, turn);

        c.card = &card;
        assert_rows(c);
    }
}

/** The batches fill each buffer several times, and end in a tile that is not full. */
Test(row_paths, thread_blocks_that_take_many_tiles)
{
    static const size_t shapes[][2] = {{80, 1001}, {384, 203}, {768, 531}, {2048, 83},
                                       {2880, 43}, {14336, 9}, {32768, 3}};
    fwt_card card = card_at_hand();

    card.sm_count = 1;
    for (size_t turn = 0; turn < 4 * COUNT_OF(shapes); turn++) {
        const size_t *shape = shapes[turn / 4];
        row_call c = call_at(shape[0], shape[1], turn);

        c.card = &card;
        // The largest batch is only there to get short-lived blocks, for which one call suffices.
        if (shape[1] != 531 || turn % 4 == 2)
            assert_rows(c);
    }
}

/** Short plain transforms with gaps, or of few elements, go to the row kernels if those take the
 * type. */
Test(row_paths, plain_transforms_that_the_row_kernels_take_over)
{
    static const element_type types[] = {BFLOAT16, FLOAT16, FLOAT32};

    for (size_t i = 0; i < COUNT_OF(types); i++) {
        assert_rows((row_call){types[i], 128, 37, {.input_stride = 8, .output_stride = 16}});
        assert_rows((row_call){types[i], 256, 5, .shift = 1, .in_place = i == 1});
        assert_rows((row_call){types[i], 64, 3, {.inner = 6 + i}});
    }
}

/** Each of these blocks is padded in shared memory: below its last row, or after its last column.
 */
Test(row_paths, an_infinite_factor_spoils_only_its_own_block)
{
    static const size_t shapes[][2] = {{12, 1536}, {28, 3584}, {20, 80}, {12, 24}};

    for (size_t turn = 0; turn < 2 * COUNT_OF(shapes); turn++) {
        const size_t order = shapes[turn / 2][0], block = shapes[turn / 2][1];

        assert_rows((row_call){turn % 2 ? FLOAT16 : BFLOAT16,
                               3 * block,
                               2,
                               {.block = block, .order = order, .pre = GIVEN},
                               .has_infinite_factor = true});
    }
}

/** A block or a group that is longer than a whole tile of short_columns(). */
Test(row_paths, long_rows_that_are_turned_round)
{
    const fwt_options turned = {.inner = 2, .inner_first = 1};

    assert_rows((row_call){FLOAT32, 8192, 1, turned});
    assert_rows((row_call){BFLOAT16, 16384, 1, turned});
    assert_rows((row_call){BFLOAT16, 12288, 1, {.inner = 3, .inner_first = 1, .order = 12}});
    assert_rows((row_call){FLOAT32,
                           8192,
                           1,
                           {.inner = 2, .inner_first = 1, .block = 16, .group = 8192},
                           .quantizes = true,
                           .format = FWT_FORMAT_INT8});
}

/** The least width that holds whole blocks and is a multiple of 128 does not fit this card. */
Test(row_paths, short_blocks_of_a_large_odd_order_on_a_small_card)
{
    const fwt_card t4 = {40, 64 << 10, 4 << 20, 0.27, 1};
    static const size_t shapes[][2] = {{255, 255}, {129, 258}, {199, 3184}};

    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        assert_rows((row_call){FLOAT32,
                               128 * shapes[i][0],
                               1,
                               {.block = shapes[i][1], .order = shapes[i][0]},
                               .card = &t4});
}
