/**
 * @file
 * The passes that the library chooses on each kind of card.
 */
#include "plan.h"

#include <criterion/criterion.h>

static const fwt_card t4 = {40, 64 << 10, 4 << 20, 0.273, 1, false, true};
static const fwt_card a100 = {108, 163 << 10, 40 << 20, 0.555, 1, false, true};
static const fwt_card h100 = {132, 227 << 10, 50 << 20, 0.697, 16, true, true};
static const fwt_card h200 = {132, 227 << 10, 60 << 20, 1.003, 16, true, true};

/** Ten for each launch, and one more if it holds two passes. */
static int launches(const fwt_card *card, int n, size_t scalar_bytes, size_t inner)
{
    const request r = {.scalar_bytes = scalar_bytes,
                       .batch = 1024,
                       .inner = inner,
                       .n = n,
                       .input_stride = inner << n,
                       .output_stride = inner << n};
    pass_plan plans[MAX_STAGES];
    int count = 0, done = 0;

    fwt_plan(&r, card, plans);
    do {
        const tile_shape *s = &fwt_shapes[plans[done].shape];

        cr_assert(16 << s->block_bits <= card->shared_bytes &&
                  1 << s->cluster_bits <= card->cluster_blocks);
        count += 10 + (plans[done].fused_bits > 0);
        done += plans[done].bits + plans[done].fused_bits;
    } while (done < n);
    cr_assert_eq(done, n);
    return count;
}

Test(plan, float32_takes_the_fewest_trips_that_the_card_allows)
{
    for (int n = 0; n <= 30; n++) {
        cr_assert_eq(launches(&h100, n, 4, 1), n <= 18 ? 10 : n <= 22 ? 11 : 20, "N = %d", n);
        if (n <= 25)
            cr_assert_eq(launches(&a100, n, 4, 1), n <= 15 ? 10 : n <= 21 ? 11 : 20, "N = %d", n);
        if (n <= 23)
            cr_assert_eq(launches(&t4, n, 4, 1), n <= 14 ? 10 : n <= 18 ? 11 : 20, "N = %d", n);
    }
    cr_assert_eq(launches(&h100, 33, 4, 1), 21);
}

Test(plan, a_faster_memory_needs_no_more_launches_for_float32)
{
    for (int n = 0; n <= 30; n++)
        cr_assert_eq(launches(&h200, n, 4, 1) / 10, launches(&h100, n, 4, 1) / 10, "N = %d", n);
}

Test(plan, a_third_block_is_for_where_the_sms_set_the_time)
{
    const request bfloat16 = {.scalar_bytes = 2}, float32 = {.scalar_bytes = 4};

    cr_assert(fwt_fuses_three_blocks(&bfloat16, &h100));
    cr_assert_not(fwt_fuses_three_blocks(&float32, &h100));
    cr_assert(fwt_fuses_three_blocks(&float32, &h200));
    cr_assert_not(fwt_fuses_three_blocks(&(request){.scalar_bytes = 8}, &h200));
    cr_assert_not(fwt_fuses_three_blocks(&bfloat16, &t4));
}

Test(plan, every_size_and_axis_has_one)
{
    for (size_t scalar_bytes = 2; scalar_bytes <= 8; scalar_bytes *= 2)
        for (size_t inner = 1; inner < 1000; inner += inner / 2 + 1)
            for (int n = 0; n < MAX_STAGES; n++)
                cr_assert_leq(launches(n % 2 ? &t4 : &h100, n, scalar_bytes, inner),
                              10 + 10 * (n / 7) + 1);
}
