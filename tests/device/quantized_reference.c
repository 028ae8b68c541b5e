#include "quantized_reference.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

double scale_of_group(fwt_format format, const fwt_options *o, const double *results, size_t count)
{
    float amax = 0;

    for (size_t i = 0; i < count; i++)
        amax = fmaxf(amax, fabsf((float)results[i]));
    if (format == FWT_FORMAT_MXFP4)
        return exp2(fmax(floor(log2((double)amax)) - 2, -127));
    if (format != FWT_FORMAT_FP8)
        return amax / (format == FWT_FORMAT_INT8 ? 127.0F : 7.0F) *
               (o->clip > 0 ? (float)o->clip : 1);

    const double scale = fmaxf(amax, 1e-4F) / 448;
    return o->power_of_two_scales ? exp2(ceil(log2(scale))) : scale;
}

double stored_scale(fwt_format format, const void *scales, size_t group)
{
    if (format != FWT_FORMAT_MXFP4)
        return ((const float *)scales)[group];
    return ((const uint8_t *)scales)[group] == 255 ? NAN
                                                   : exp2(((const uint8_t *)scales)[group] - 127);
}

static double magnitude_of(unsigned code, int fraction_bits, int bias)
{
    const unsigned exponent = code >> fraction_bits;
    const double fraction = (double)(code % (1U << fraction_bits)) / (1 << fraction_bits);

    return (exponent == 0 ? fraction * 2 : (1 + fraction) * (1 << exponent)) / (1 << bias);
}

/** The nearest of the codes below `count`, and of two the even one. */
static unsigned nearest_code(double magnitude, unsigned count, int fraction_bits, int bias)
{
    unsigned code = 0;

    while (code + 1 < count) {
        const double middle = (magnitude_of(code, fraction_bits, bias) +
                               magnitude_of(code + 1, fraction_bits, bias)) /
                              2;

        if (magnitude < middle || (magnitude == middle && code % 2 == 0))
            break;
        code++;
    }
    return code;
}

void put_quantized(fwt_format format, char *values, const char *got, size_t i, double quotient)
{
    const bool is_half = format == FWT_FORMAT_INT4 || format == FWT_FORMAT_MXFP4;
    const unsigned sign = is_half ? 8 : 128, mask = 2 * sign - 1, shift = is_half ? i % 2 * 4 : 0;
    const size_t byte = is_half ? i / 2 : i;
    unsigned code = (unsigned)(int)fmin(fmax(rint(quotient), -(double)sign), sign - 1) & mask;

    if (format == FWT_FORMAT_FP8 || format == FWT_FORMAT_MXFP4) {
        code = is_half ? nearest_code(fabs(quotient), 8, 1, 1)
                       : nearest_code(fabs(quotient), 127, 3, 7);
        code |= code == 0 ? (uint8_t)got[byte] >> shift & sign : quotient < 0 ? sign : 0;
    }
    values[byte] = (char)(((uint8_t)values[byte] & ~(mask << shift)) | code << shift);
}
