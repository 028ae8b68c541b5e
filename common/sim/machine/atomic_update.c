#include "sim/machine/atomic_update.h"

#include "sim/ptx/float_format.h"

#include <math.h>

/** Minimum and maximum pass over a NaN, and take -0 for less than +0. */
static double combined(atomic_operation operation, double a, double b)
{
    if (operation == ATOMIC_ADD)
        return a + b;
    if (isnan(a) || isnan(b))
        return isnan(a) ? b : a;
    return (a < b || (a == b && signbit(a))) == (operation == ATOMIC_MINIMUM) ? a : b;
}

static uint64_t float_result(atomic_update u, uint64_t a, uint64_t b)
{
    const unsigned flags = u.flushes_subnormals ? FLUSH_TO_ZERO : 0;
    uint64_t result = 0;

    if (u.type.kind == F64 && (isnan(as_f64(a)) || isnan(as_f64(b)))) // A NaN keeps its bits.
        return isnan(as_f64(b)) ? b : a;
    for (int shift = 0; shift <= 16 * u.type.is_pair; shift += 16) {
        const double value = combined(u.operation, float_decode(a >> shift, u.type.kind, flags),
                                      float_decode(b >> shift, u.type.kind, flags));

        result |= float_encode(value, u.type.kind, flags) << shift;
    }
    return result;
}

uint64_t atomic_result(atomic_update u, uint64_t old, uint64_t b, uint64_t c)
{
    b &= low_bits(u.type.bits);
    if (is_float(u.type))
        return float_result(u, old, b);
    switch (u.operation) {
    case ATOMIC_ADD: return old + b;
    case ATOMIC_MINIMUM: return integer_less(b, old, u.type) ? b : old;
    case ATOMIC_MAXIMUM: return integer_less(old, b, u.type) ? b : old;
    case ATOMIC_AND: return old & b;
    case ATOMIC_OR: return old | b;
    case ATOMIC_XOR: return old ^ b;
    case ATOMIC_INCREMENT: return old >= b ? 0 : old + 1;
    case ATOMIC_DECREMENT: return old == 0 || old > b ? b : old - 1;
    case ATOMIC_EXCHANGE: return b;
    default: return old == b ? c : old;
    }
}
