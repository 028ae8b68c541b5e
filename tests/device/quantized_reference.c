#include "quantized_reference.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/** A small float with no sign. Its finite values have the codes below `codes`. */
typedef struct {
    unsigned codes;
    int fraction_bits, bias;
} small_float;

static const small_float e2m1 = {8, 1, 1}, e4m3 = {127, 3, 7};

static double magnitude_of(small_float type, unsigned code)
{
    const unsigned exponent = code >> type.fraction_bits, steps = 1U << type.fraction_bits;
    const double fraction = (double)(code % steps) / steps;

    return (exponent == 0 ? fraction * 2 : (1 + fraction) * (1 << exponent)) / (1 << type.bias);
}

/** The nearest finite value's code, and of two the even one. */
static unsigned nearest_code(small_float type, double magnitude)
{
    unsigned code = 0;

    while (code + 1 < type.codes) {
        const double middle = (magnitude_of(type, code) + magnitude_of(type, code + 1)) / 2;

        if (magnitude < middle || (magnitude == middle && code % 2 == 0))
            break;
        code++;
    }
    return code;
}

/** NaN if the group has an infinity or a NaN. */
static float amax_of(const double *results, size_t count)
{
    float amax = 0;

    for (size_t i = 0; i < count; i++) {
        if (!isfinite((float)results[i]))
            return NAN;
        amax = fmaxf(amax, fabsf((float)results[i]));
    }
    return amax;
}

float scale_of_tensor(const double *results, size_t count)
{
    float largest = 0;

    for (size_t first = 0; first < count; first += 16)
        largest = fmaxf(largest, amax_of(results + first, 16)); // fmaxf passes over a NaN.
    return fmaxf(largest / (6 * 448), 0x1p-117F);
}

static double mxfp4_scale(double amax, bool rounds_up)
{
    double scale = 0x1p-127;

    while (rounds_up ? amax > 6 * scale : amax >= 8 * scale)
        scale *= 2;
    return scale;
}

static double nvfp4_scale(float amax, float t)
{
    if (!(t >= 0x1p-117F && t <= 0x1p117F))
        return NAN;
    return magnitude_of(e4m3, nearest_code(e4m3, amax * (1 / t * (1.0F / 6))));
}

double scale_of_group(const quantizer *q, const double *results, size_t count)
{
    const fwt_options *o = q->options;
    const float amax = amax_of(results, count);

    if (isnan(amax))
        return NAN;
    if (q->format == FWT_FORMAT_MXFP4)
        return mxfp4_scale(amax, o->round_scales_up);
    if (q->format == FWT_FORMAT_NVFP4)
        return nvfp4_scale(amax, q->tensor_scale);
    if (q->format != FWT_FORMAT_FP8)
        return amax / (q->format == FWT_FORMAT_INT8 ? 127.0F : 7.0F) *
               (o->clip > 0 ? (float)o->clip : 1);

    const double scale = fmaxf(amax, 1e-4F) / 448;
    return o->power_of_two_scales ? exp2(ceil(log2(scale))) : scale;
}

double stored_scale(fwt_format format, const void *scales, size_t place)
{
    if (format != FWT_FORMAT_MXFP4 && format != FWT_FORMAT_NVFP4)
        return ((const float *)scales)[place];

    const uint8_t code = ((const uint8_t *)scales)[place];
    if (format == FWT_FORMAT_MXFP4)
        return code == 255 ? NAN : exp2(code - 127);
    // No scale has the sign bit, so such a byte reads as a number that equals none.
    return code == e4m3.codes ? NAN : code > e4m3.codes ? INFINITY : magnitude_of(e4m3, code);
}

void put_quantized(const quantizer *q, char *values, const char *got, size_t i, double result,
                   double scale)
{
    const bool is_half = q->format != FWT_FORMAT_FP8 && q->format != FWT_FORMAT_INT8;
    const unsigned sign = is_half ? 8 : 128, mask = 2 * sign - 1, shift = is_half ? i % 2 * 4 : 0;
    const size_t byte = is_half ? i / 2 : i;
    const float quotient = q->format == FWT_FORMAT_NVFP4
                               ? (float)result * (1 / ((float)scale * q->tensor_scale))
                               : (float)(result / scale);
    unsigned code;

    if (!(scale > 0)) {
        code = 0;
    } else if (q->format == FWT_FORMAT_INT8 || q->format == FWT_FORMAT_INT4) {
        code = (unsigned)(int)fmin(fmax(rintf(quotient), -(double)sign), sign - 1) & mask;
    } else {
        code = nearest_code(is_half ? e2m1 : e4m3, fabsf(quotient));
        code |= result == 0 ? (uint8_t)got[byte] >> shift & sign : result < 0 ? sign : 0;
    }
    values[byte] = (char)(((uint8_t)values[byte] & ~(mask << shift)) | code << shift);
}
