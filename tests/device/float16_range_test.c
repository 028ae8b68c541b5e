/**
 * @file
 * Whatever float16 can hold as input and as result, the library must not lose on the way.
 */
#include "host/memory.h"
#include "library_call.h"
#include "queue.h"
#include "row_queue.h"
#include "support/device_array.h"
#include "verify/fwt_reference.h"
#include "verify/random.h"
#include "verify/scalars.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#define LARGEST 65504.0

/** One vector. Its first `count` elements are `size`, with random factors if `is_random`. */
typedef struct {
    size_t order; /**< Of the matrix, which is the identity. 0 for none. */
    int n;
    size_t count; /**< 0 for all. */
    double size;
    bool is_random;
    double scale, pre, post; /**< The last two are the same for every element, or 0 for none. */
    size_t shift;            /**< Elements from an aligned address. */
    const fwt_card *card;    /**< If not NULL, the library uses no more of the card than this. */
} range_case;

static const fwt_card t4 = {40, 64 << 10, 4 << 20, 0.27, 1};

/** A device array with `value` at every `step`-th of its elements. NULL if `value` is 0. */
static void *upload_constant(double value, size_t count, size_t step)
{
    uint16_t *scalars = allocate(count, sizeof *scalars);

    for (size_t i = 0; i < count; i += step)
        scalar_set(FLOAT16, scalars, i, value);

    void *array = value != 0 ? to_device(scalars, count * sizeof *scalars) : NULL;
    free(scalars);
    return array;
}

static void transform_in_place(const range_case *c, uint16_t *scalars, size_t length)
{
    uint16_t *array = to_device(scalars, (c->shift + length) * sizeof *scalars);
    uint16_t *x = array + c->shift;
    fwt_options options = options_for(FLOAT16);
    request r;

    options.scale = c->scale;
    options.order = c->order;
    options.matrix = upload_constant(c->order > 0, c->order * c->order, c->order + 1);
    options.pre = upload_constant(c->pre, length, 1);
    options.post = upload_constant(c->post, length, 1);
    cr_assert_eq(fwt_check(x, x, length, 1, &options, &r), FWT_SUCCESS);
    if (c->card == NULL)
        cr_assert_eq(fwt_transform(x, x, length, 1, &options), FWT_SUCCESS);
    else
        CUDA_CHECK((r.is_for_rows ? fwt_queue_rows : fwt_queue)(&r, c->card));
    from_device(scalars, array, (c->shift + length) * sizeof *scalars);
    CUDA_CHECK(cudaFree((void *)options.matrix));
    CUDA_CHECK(cudaFree((void *)options.pre));
    CUDA_CHECK(cudaFree((void *)options.post));
}

/**
 * The result's error in roundings, where one rounding is the error of the exact result as a
 * float16. That is 0 for some results, so one rounding counts as 2e-4 at least.
 */
static double roundings_of(range_case c)
{
    const size_t part = (size_t)1 << c.n, length = (c.order > 0 ? c.order : 1) * part;
    const double factor = c.scale * (c.pre != 0 ? c.pre : 1) * (c.post != 0 ? c.post : 1);
    uint16_t *scalars = allocate(c.shift + length, sizeof *scalars), *x = scalars + c.shift,
             rounded;
    long double *exact = allocate(length, sizeof *exact), error = 0, rounding = 0, size = 0;

    for (size_t i = 0; i < (c.count > 0 ? c.count : length); i++) {
        scalar_set(FLOAT16, x, i,
                   c.size * (c.is_random ? (double)(int64_t)random_bits(1, i) * 0x1p-63 : 1));
        exact[i] = factor * scalar_get(FLOAT16, x, i);
    }
    for (size_t first = 0; first < length; first += part)
        fwt_reference(exact + first, part);
    transform_in_place(&c, scalars, length);
    for (size_t i = 0; i < length; i++) {
        scalar_set(FLOAT16, &rounded, 0, (double)exact[i]);
        error += powl(scalar_get(FLOAT16, x, i) - exact[i], 2);
        rounding += powl(scalar_get(FLOAT16, &rounded, 0) - exact[i], 2);
        size += exact[i] * exact[i];
    }
    cr_assert(isfinite(rounding), "the case's own result overflows");
    free(scalars);
    free(exact);
    return (double)(sqrtl(error) / fmaxl(sqrtl(rounding), 2e-4 * sqrtl(size)));
}

#define ASSERT_ROUNDINGS(most, ...)                                   \
    do {                                                              \
        const double found = roundings_of((range_case){__VA_ARGS__}); \
        cr_assert(found <= (most), "%g roundings", found);            \
    } while (0)

// A vector of norm 1 has elements of about 2^-14 at N = 28, and of 2^-16 at N = 32.
Test(float16_range, small_values_do_not_underflow_between_the_passes)
{
    ASSERT_ROUNDINGS(2, .n = 19, .size = 0x1p-14, true, pow(2, -9.5));
    ASSERT_ROUNDINGS(2, .n = 18, .size = 0x1p-16, true, 0x1p-9, .card = &t4);
    ASSERT_ROUNDINGS(2, .n = 18, .size = 0x1p-14, true, -0x1p-9, .shift = 1);
    ASSERT_ROUNDINGS(2, .n = 18, .size = 0x1p-5, true, 0x1p-18, .card = &t4);
    ASSERT_ROUNDINGS(2, 12, 14, .size = 0x1p-14, true, 0x1p-7);
    ASSERT_ROUNDINGS(2, .n = 17, .size = 0x1p-14, true, pow(2, -8.5), .pre = -1, .post = -1);
}

Test(float16_range, the_largest_values_do_not_overflow_between_the_passes)
{
    for (int bits = 8; bits <= 16; bits += 2)
        ASSERT_ROUNDINGS(2.5, .n = 18, 1 << bits, LARGEST, false, ldexp(1, -bits), .card = &t4);
    ASSERT_ROUNDINGS(2.5, .n = 19, 1 << 14, 512, false, pow(2, -7.5));
    ASSERT_ROUNDINGS(2.5, .n = 18, 1 << 12, -LARGEST, false, 0x1p-12, .shift = 1);
    ASSERT_ROUNDINGS(2.5, 12, 14, 1 << 9, LARGEST, false, 0x1p-9);
    ASSERT_ROUNDINGS(2.5, .n = 18, .size = 16384, true, 0x1p-9, .card = &t4);
}

Test(float16_range, products_with_pre_may_leave_the_range)
{
    ASSERT_ROUNDINGS(2, 12, 8, .size = 1024, true, 0x1p-12, .pre = 1024);
    ASSERT_ROUNDINGS(2, 28, 3, .size = 1024, true, 0x1p-12, .pre = 1024);
    ASSERT_ROUNDINGS(2, 108, 7, 100, 1024, true, 0x1p-12, .pre = 1024, .shift = 1);
    ASSERT_ROUNDINGS(2, 12, 8, .size = 0x1p-10, true, 1024, .pre = 0x1p-12);
    ASSERT_ROUNDINGS(2, 12, 14, .size = 1024, true, 0x1p-22, .pre = 1024);
    // Only some of these products leave the range, with a matrix of each shape and with none.
    ASSERT_ROUNDINGS(2, 108, 7, .size = 100, true, 0x1p-10, .pre = 1000);
    ASSERT_ROUNDINGS(2, 180, 4, .size = 0x1p-7, true, 1024, .pre = 0x1.8p-8);
    ASSERT_ROUNDINGS(2, .n = 12, .size = 100, true, 0x1p-10, .pre = 1000);
    ASSERT_ROUNDINGS(2, 12, 8, .size = 100, true, 0x1p-10, .pre = 1000, .card = &t4);
}

Test(float16_range, results_before_post_may_leave_the_range)
{
    ASSERT_ROUNDINGS(2.5, .n = 17, .size = 32768, false, 0x1p-8, .post = 0x1p-10);
    ASSERT_ROUNDINGS(2.5, 12, 14, .size = LARGEST, false, 0x1p-7, .post = 0x1p-8, .shift = 1);
}

Test(float16_range, an_infinity_or_a_nan_spreads_through_its_vector)
{
    enum { N = 18, LENGTH = 1 << N };
    static uint16_t x[LENGTH];

    for (int is_nan = 0; is_nan < 2; is_nan++) {
        size_t others = 0;

        for (size_t i = 0; i < LENGTH; i++)
            scalar_set(FLOAT16, x, i, i > 0 ? 1000 : is_nan ? NAN : INFINITY);
        transform_in_place(&(range_case){.scale = 0x1p-13, .card = &t4}, x, LENGTH);
        for (size_t i = 0; i < LENGTH; i++)
            others +=
                is_nan ? !isnan(scalar_get(FLOAT16, x, i)) : !isinf(scalar_get(FLOAT16, x, i));
        cr_assert_eq(others, 0);
    }
}
