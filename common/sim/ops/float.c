/**
 * @file
 * Floating-point arithmetic.
 *
 * Any type and modifier is computed in double and rounded once more, which gives the same bits as
 * rounding directly. An `.approx` instruction gets the exact answer, where a GPU is a few bits off.
 * Plain arithmetic, nearly all of the course, has quicker executors in plain_float.c.
 */
#include "sim/machine/state.h"
#include "sim/ops/decoder.h"
#include "sim/ptx/float_format.h"

#include <fenv.h>
#include <math.h>

enum { PROPAGATES_NAN = FIRST_OWN_FLAG };

/** Ordered by their number of sources. */
enum {
    NEGATE,
    ABSOLUTE,
    RECIPROCAL,
    ROOT,
    INVERSE_ROOT,
    SINE,
    COSINE,
    LOG2,
    EXP2,
    TANH,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    MINIMUM,
    MAXIMUM,
    COPY_SIGN,
    FUSED
};

static double smaller(double a, double b, unsigned flags)
{
    if (isnan(a) || isnan(b))
        return flags & PROPAGATES_NAN ? NAN : isnan(a) ? b : a;
    return a < b || (a == b && signbit(a)) ? a : b;
}

/** An inexact sum gets an odd last bit, so that a second rounding cannot take it for a tie. */
static double sum_to_odd(double a, double b)
{
    const double sum = a + b, from_b = sum - a;
    const double lost = (a - (sum - from_b)) + (b - from_b);

    return isfinite(sum) && lost != 0 && from_f64(sum) % 2 == 0 ? nextafter(sum, lost * INFINITY)
                                                                : sum;
}

static double compute(const instruction *in, double a, double b, double c)
{
    switch (in->mode) {
    case NEGATE: return -a;
    case ABSOLUTE: return fabs(a);
    case RECIPROCAL: return 1 / a;
    case ROOT: return sqrt(a);
    case INVERSE_ROOT: return 1 / sqrt(a);
    case SINE: return sin(a);
    case COSINE: return cos(a);
    case LOG2: return log2(a);
    case EXP2: return exp2(a);
    case TANH: return tanh(a);
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case MULTIPLY: return a * b;
    case DIVIDE: return a / b;
    case MINIMUM: return smaller(a, b, in->flags);
    case MAXIMUM: return -smaller(-a, -b, in->flags);
    case COPY_SIGN: return copysign(b, a);
    default:
        return in->type.kind == F64   ? fma(a, b, c)
               : in->type.kind == F32 ? fmaf((float)a, (float)b, (float)c)
                                      : sum_to_odd(a * b, c);
    }
}

static void any_float(warp *w, const instruction *in, lanes active)
{
    const type_kind kind = in->type.kind;

    if (in->rounding != FE_TONEAREST)
        fesetround(in->rounding);
    FOR_LANES (lane, active) {
        uint64_t result = 0;

        for (int shift = 0; shift <= 16 * in->type.is_pair; shift += 16) {
            const double a = float_decode(w->registers[in->a][lane] >> shift, kind, in->flags);
            const double b = float_decode(w->registers[in->b][lane] >> shift, kind, in->flags);
            const double c = float_decode(w->registers[in->c][lane] >> shift, kind, in->flags);

            result |= float_encode(compute(in, a, b, c), kind, in->flags) << shift;
        }
        w->registers[in->d][lane] = result;
    }
    if (in->rounding != FE_TONEAREST)
        fesetround(FE_TONEAREST);
}

static void decode_float(decoder *d)
{
    instruction *in = d->in;

    in->type = take_type(d);
    require(d, is_float(in->type));
    take_rounding(d);
    take_one_of(d, "approx full");
    in->flags = (take(d, "ftz") ? FLUSH_TO_ZERO : 0) | (take(d, "sat") ? SATURATE : 0) |
                (take(d, "relu") ? RELU : 0) | (take(d, "NaN") ? PROPAGATES_NAN : 0);
    take_plain_operands(d, in->mode < ADD ? 1 : in->mode < FUSED ? 2 : 3);
}

const opcode float_opcodes[] = {
    {"neg", decode_float, any_float, NEGATE},
    {"abs", decode_float, any_float, ABSOLUTE},
    {"rcp", decode_float, any_float, RECIPROCAL},
    {"sqrt", decode_float, any_float, ROOT},
    {"rsqrt", decode_float, any_float, INVERSE_ROOT},
    {"sin", decode_float, any_float, SINE},
    {"cos", decode_float, any_float, COSINE},
    {"lg2", decode_float, any_float, LOG2},
    {"ex2", decode_float, any_float, EXP2},
    {"tanh", decode_float, any_float, TANH},
    {"add", decode_float, any_float, ADD},
    {"sub", decode_float, any_float, SUBTRACT},
    {"mul", decode_float, any_float, MULTIPLY},
    {"div", decode_float, any_float, DIVIDE},
    {"min", decode_float, any_float, MINIMUM},
    {"max", decode_float, any_float, MAXIMUM},
    {"copysign", decode_float, any_float, COPY_SIGN},
    {"fma", decode_float, any_float, FUSED},
    {"mad", decode_float, any_float, FUSED},
    {0},
};
