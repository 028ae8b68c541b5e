#include "sim/ptx/float_format.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

typedef struct {
    int fraction_bits, least_exponent; // The largest exponent is 1 - least_exponent.
} layout;

static layout layout_of(type_kind kind)
{
    return kind == F16 ? (layout){10, -14} : (layout){kind == BF16 ? 7 : 10, -126};
}

static double flushed(double value, type_kind kind)
{
    const double least_normal = kind == F16 ? 0x1p-14 : kind == F64 ? DBL_MIN : FLT_MIN;

    return fabs(value) < least_normal ? copysign(0, value) : value;
}

static double decode_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    const double size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                        : exponent == 0 ? fraction * 0x1p-24
                                        : (1024 + fraction) * 0x1p-25 * (1 << exponent);

    return bits >> 15 ? -size : size;
}

/** E5M2 is the upper byte of a half. E4M3 has no infinity, and only one NaN of each sign. */
static double decode_fp8(uint8_t bits, type_kind kind)
{
    enum { SIGN = 0x80, NOT_A_NUMBER = 0x7f };

    if (kind == E5M2)
        return decode_half(bits << 8);
    // In the place of a half's lower bits, it reads as 2^8 times too small.
    return (bits & ~SIGN) == NOT_A_NUMBER
               ? NAN
               : 256 * decode_half((bits & SIGN) << 8 | (bits & ~SIGN) << 7);
}

double float_decode(uint64_t bits, type_kind kind, unsigned flags)
{
    if (is_fp8(kind))
        return decode_fp8((uint8_t)bits, kind);

    const double value = kind == F64    ? as_f64(bits)
                         : kind == F16  ? decode_half((uint16_t)bits)
                         : kind == BF16 ? as_f32(bits << 16)
                         : kind == TF32 ? as_f32(bits & ~0x1fffULL)
                                        : as_f32(bits);

    return flags & FLUSH_TO_ZERO ? flushed(value, kind) : value;
}

enum { DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023 };

/** As ilogb() for a normal double, and quicker. A subnormal one gets less than any normal one. */
static int exponent_of(double value)
{
    return (int)(from_f64(fabs(value)) >> DOUBLE_FRACTION_BITS) - DOUBLE_BIAS;
}

/** For an exponent that a normal double can have. It is many times quicker than ldexp(). */
static double power_of_two(int exponent)
{
    return as_f64((uint64_t)(exponent + DOUBLE_BIAS) << DOUBLE_FRACTION_BITS);
}

/** The neighbour in a narrow format that the rounding mode picks. */
static double rounded(double value, layout f)
{
    if (value == 0 || !isfinite(value))
        return value;

    const int own_exponent = exponent_of(value);
    const int exponent = own_exponent > f.least_exponent ? own_exponent : f.least_exponent;
    const double unit = power_of_two(exponent - f.fraction_bits);
    const double largest =
        (2 - power_of_two(-f.fraction_bits)) * power_of_two(1 - f.least_exponent);
    const double result = nearbyint(value / unit) * unit;

    if (fabs(result) <= largest)
        return result;

    const int mode = fegetround();
    const bool away = mode == FE_TONEAREST || mode == (value > 0 ? FE_UPWARD : FE_DOWNWARD);
    return copysign(away ? INFINITY : largest, value);
}

/** `value` is one that a half can hold. */
static uint64_t encode_half(double value)
{
    const uint64_t sign = signbit(value) ? 0x8000 : 0;

    if (isinf(value))
        return sign | 0x7c00;
    if (fabs(value) < 0x1p-14)
        return sign | (uint64_t)(fabs(value) * 0x1p24);
    return sign | ((from_f32((float)fabs(value)) >> 13) - ((127 - 15) << 10));
}

uint64_t float_encode(double value, type_kind kind, unsigned flags)
{
    if (flags & SATURATE)
        value = value > 0 ? fmin(value, 1) : 0;
    if ((flags & RELU) && !isnan(value))
        value = value > 0 ? value : 0;

    value = kind == F64 ? value : kind == F32 ? (float)value : rounded(value, layout_of(kind));
    if (flags & FLUSH_TO_ZERO)
        value = flushed(value, kind);
    if (kind == F16)
        return isnan(value) ? 0x7fff : encode_half(value);
    return kind == F64 ? from_f64(value) : from_f32((float)value) >> (kind == BF16 ? 16 : 0);
}

bool encode_literal(ptx_type type, literal number, uint64_t *bits)
{
    *bits = number.bits;
    if (type.kind == PREDICATE)
        *bits = number.bits != 0;
    else if (type.kind == F32 && number.form == LITERAL_DOUBLE)
        *bits = from_f32((float)as_f64(number.bits));
    else if (type.kind == F64 && number.form == LITERAL_FLOAT)
        *bits = from_f64(as_f32(number.bits));
    else if (is_float(type) && number.form == LITERAL_INTEGER)
        return number.bits == 0;
    return true;
}
