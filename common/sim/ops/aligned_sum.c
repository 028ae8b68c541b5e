#include "sim/ops/aligned_sum.h"

#include "sim/ptx/float_format.h"

#include <math.h>

enum { BITS_KEPT_OF_HALVES = 25, BITS_KEPT_OF_FP8 = 13, OF_ZERO = -200 };

/** A subnormal number has the least exponent of its kind. */
static int exponent_of(double value, type_kind kind)
{
    const int least = kind == E4M3 ? -6 : kind == F32 ? -126 : -14;

    if (value == 0 || !isfinite(value))
        return OF_ZERO;
    return ilogb(value) > least ? ilogb(value) : least;
}

static double cut_off(double value, int bits)
{
    const int shift = bits - exponent_of(value, F32);

    return ldexp(trunc(ldexp(value, shift)), -shift);
}

double aligned_sum(const double *a, const double *b, int b_stride, int count, double c,
                   product_kinds kinds)
{
    const int bits_kept = kinds.a == F16 ? BITS_KEPT_OF_HALVES : BITS_KEPT_OF_FP8;
    int top = exponent_of(c, kinds.sum);

    // A product is not normalised first, so its exponent is just the sum of its factors'.
    for (long k = 0; k < count; k++) {
        const int exponent = exponent_of(a[k], kinds.a) + exponent_of(b[k * b_stride], kinds.b);

        top = exponent > top ? exponent : top;
    }

    const double units_in_one = ldexp(1, bits_kept - top);
    double units = trunc(c * units_in_one);
    for (long k = 0; k < count; k++)
        units += trunc(a[k] * b[k * b_stride] * units_in_one);

    const double sum = kinds.sum == F16
                           ? float_decode(float_encode(units / units_in_one, F16, 0), F16, 0)
                           : cut_off(units / units_in_one, bits_kept);
    return sum == 0 ? 0 : sum; // A sum that rounds to zero loses its sign.
}
