/**
 * @file
 * The commonest float32 and float64 arithmetic, with the usual rounding and no other modifier.
 *
 * float.c could do these too, and gets whatever is refused here. But it changes the host's rounding
 * mode, and so must be compiled in a way that rules out SIMD.
 */
#include "sim/ops/decoder.h"
#include "sim/ops/lanewise.h"
#include "sim/ptx/float_format.h"

#include <math.h>

LANEWISE(negate_f32, from_f32(-as_f32(a)))
LANEWISE(add_f32, from_f32(as_f32(a) + as_f32(b)))
LANEWISE(subtract_f32, from_f32(as_f32(a) - as_f32(b)))
LANEWISE(multiply_f32, from_f32(as_f32(a) * as_f32(b)))
LANEWISE(fused_f32, from_f32(fmaf(as_f32(a), as_f32(b), as_f32(c))))

LANEWISE(negate_f64, from_f64(-as_f64(a)))
LANEWISE(add_f64, from_f64(as_f64(a) + as_f64(b)))
LANEWISE(subtract_f64, from_f64(as_f64(a) - as_f64(b)))
LANEWISE(multiply_f64, from_f64(as_f64(a) * as_f64(b)))
LANEWISE(fused_f64, from_f64(fma(as_f64(a), as_f64(b), as_f64(c))))

/** The instruction's `mode` is its number of sources. */
static void decode_plain(decoder *d, type_kind kind)
{
    d->in->type = take_type(d);
    require(d, d->in->type.kind == kind);
    take(d, "rn");
    take_plain_operands(d, d->in->mode);
}

static void decode_f32(decoder *d)
{
    decode_plain(d, F32);
}

static void decode_f64(decoder *d)
{
    decode_plain(d, F64);
}

const opcode plain_float_opcodes[] = {
    {"neg", decode_f32, negate_f32, 1},
    {"add", decode_f32, add_f32, 2},
    {"sub", decode_f32, subtract_f32, 2},
    {"mul", decode_f32, multiply_f32, 2},
    {"fma", decode_f32, fused_f32, 3},
    {"neg", decode_f64, negate_f64, 1},
    {"add", decode_f64, add_f64, 2},
    {"sub", decode_f64, subtract_f64, 2},
    {"mul", decode_f64, multiply_f64, 2},
    {"fma", decode_f64, fused_f64, 3},
    {0},
};
