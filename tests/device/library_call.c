#include "library_call.h"

#include "host/memory.h"
#include "queue.h"
#include "support/device_array.h"
#include "verify/fwt_reference.h"
#include "verify/random.h"
#include "verify/scalars.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { UNTOUCHED = 77 };

/** Counts in scalars. */
typedef struct {
    size_t shift, stride, count;
    char *scalars;
} array;

fwt_options options_for(element_type type)
{
    fwt_options options = FWT_DEFAULT_OPTIONS;

    options.type = (fwt_type)type;
    return options;
}

static array array_of(call c, size_t shift, size_t gap)
{
    const size_t parts = facts_of(c.type).scalars, slice = parts * c.inner << c.n;
    array a = {shift, slice + parts * gap, shift + (c.batch - 1) * (slice + parts * gap) + slice};

    a.scalars = allocate(a.count, facts_of(c.type).scalar_bytes);
    for (size_t i = 0; i < a.count; i++)
        scalar_set(c.type, a.scalars, i, UNTOUCHED);
    return a;
}

static void transform(call c, const void *x, void *y, const fwt_options *options)
{
    request r;

    if (c.card == NULL) {
        cr_assert_eq(fwt_transform(x, y, (size_t)1 << c.n, c.batch, options), FWT_SUCCESS);
        return;
    }
    cr_assert_eq(fwt_check(x, y, (size_t)1 << c.n, c.batch, options, &r), FWT_SUCCESS);
    CUDA_CHECK(fwt_queue(&r, c.card));
}

/** Fills one vector of the input, and puts its transform in `expected`. */
static void fill_vector(call c, double scale, size_t number, const array *in, const array *expected)
{
    const size_t length = (size_t)1 << c.n, columns = facts_of(c.type).scalars * c.inner;
    const size_t slice = number / columns, column = number % columns;
    const recipe r = {.seed = number,
                      .gap = (LARGEST_INTEGER * length >> (facts_of(c.type).digits - 1)) + 1};
    long double *values = allocate(length, sizeof *values);

    for (size_t i = 0; i < length; i++) {
        values[i] = random_value(&r, i);
        scalar_set(c.type, in->scalars, in->shift + slice * in->stride + i * columns + column,
                   (double)values[i]);
    }
    fwt_reference(values, length);
    for (size_t i = 0; i < length; i++)
        scalar_set(c.type, expected->scalars,
                   expected->shift + slice * expected->stride + i * columns + column,
                   scale * (double)values[i]);
    free(values);
}

void assert_exact(call c)
{
    const type_facts type = facts_of(c.type);
    fwt_options options = options_for(c.type);
    size_t wrong = 0;

    c.inner += c.inner == 0;
    c.output_shift = c.in_place ? c.input_shift : c.output_shift;
    c.output_gap = c.in_place ? c.input_gap : c.output_gap;

    const array in = array_of(c, c.input_shift, c.input_gap);
    const array out = array_of(c, c.output_shift, c.output_gap),
                expected = array_of(c, c.output_shift, c.output_gap);
    options.scale = type.is_integer ? 1 : -0.25;
    options.inner = c.inner;
    options.input_stride = c.input_gap > 0 ? in.stride / type.scalars : 0;
    options.output_stride = out.stride / type.scalars;
    for (size_t number = 0; number < c.batch * c.inner * type.scalars; number++)
        fill_vector(c, options.scale, number, &in, &expected);

    char *x = to_device(in.scalars, in.count * type.scalar_bytes);
    char *y = c.in_place ? x : to_device(out.scalars, out.count * type.scalar_bytes);
    transform(c, x + in.shift * type.scalar_bytes, y + out.shift * type.scalar_bytes, &options);
    from_device(out.scalars, y, out.count * type.scalar_bytes);
    if (!c.in_place)
        CUDA_CHECK(cudaFree(x));

    for (size_t i = 0; i < out.count; i++)
        wrong += scalar_get(c.type, out.scalars, i) != scalar_get(c.type, expected.scalars, i);
    cr_assert_eq(
        wrong, 0, "%zu wrong in %s, %zu x 2^%d x %zu, gaps %zu and %zu, shifts %zu and %zu", wrong,
        type.name, c.batch, c.n, c.inner, c.input_gap, c.output_gap, c.input_shift, c.output_shift);
    free(in.scalars);
    free(out.scalars);
    free(expected.scalars);
}
