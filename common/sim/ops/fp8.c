/**
 * @file
 * `cvt` to and from pairs of 8-bit floats.
 *
 * Both kinds round to the nearest, and take their largest number for anything beyond it.
 */
#include "sim/machine/state.h"
#include "sim/ops/decoder.h"
#include "sim/ptx/float_format.h"

#include <math.h>

enum { SIGN = 0x80, NOT_A_NUMBER = 0x7f };

/** By the instruction's `mode`, which is the ::type_kind of the 8-bit floats. */
static const struct {
    int fraction_bits, least_exponent;
    double largest;
} formats[] = {[E4M3] = {3, -6, 448}, [E5M2] = {2, -14, 57344}};

static uint64_t encode(double value, const instruction *in)
{
    const int fraction_bits = formats[in->mode].fraction_bits,
              least = formats[in->mode].least_exponent;

    if (isnan(value))
        return NOT_A_NUMBER;
    if ((in->flags & RELU) && signbit(value))
        return 0;

    // A significand that rounds up to the next power of two carries into the exponent by itself.
    const double size = fmin(fabs(value), formats[in->mode].largest);
    const int exponent = size > 0 && ilogb(size) > least ? ilogb(size) : least;
    const unsigned significand = (unsigned)nearbyint(ldexp(size, fraction_bits - exponent));
    return (signbit(value) ? SIGN : 0) |
           (((unsigned)(exponent - least) << fraction_bits) + significand);
}

static void narrow(warp *w, const instruction *in, lanes active)
{
    const ptx_type from = in->source_type;

    FOR_LANES (lane, active) {
        const uint64_t a = w->registers[in->a][lane];
        const uint64_t high = from.is_pair ? a >> 16 : a,
                       low = from.is_pair ? a : w->registers[in->b][lane];

        w->registers[in->d][lane] = encode(float_decode(high, from.kind, 0), in) << 8 |
                                    encode(float_decode(low, from.kind, 0), in);
    }
}

static void widen(warp *w, const instruction *in, lanes active)
{
    FOR_LANES (lane, active) {
        const uint64_t a = w->registers[in->a][lane];

        w->registers[in->d][lane] = float_encode(float_decode(a >> 8, in->mode, 0), F16, in->flags)
                                        << 16 |
                                    float_encode(float_decode(a, in->mode, 0), F16, in->flags);
    }
}

static void decode_convert(decoder *d)
{
    instruction *in = d->in;

    in->mode = E4M3 + take_one_of(d, "e4m3x2 e5m2x2");
    in->type = in->source_type = take_type(d);
    in->flags = take(d, "relu") ? RELU : 0;
    in->execute = take(d, "satfinite") ? narrow : widen;
    require(d, is_fp8(in->mode) && take(d, "rn") && (in->type.is_pair || in->execute == narrow));
    take_plain_operands(d, in->type.is_pair ? 1 : 2);
}

const opcode fp8_opcodes[] = {{"cvt", decode_convert}, {0}};
