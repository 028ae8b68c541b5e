/**
 * @file
 * Integer arithmetic. One executor serves every width, since a result's upper bits mean nothing.
 */
#include "sim/machine/events.h"
#include "sim/ops/dataflow.h"
#include "sim/ops/decoder.h"
#include "sim/ops/lanewise.h"

enum { CARRY_IN = 1, CARRY_OUT = 2, HIGH_HALF = 4, SUBTRACTS = 8, HAS_PRODUCT = 16 };

static uint64_t high_product(uint64_t a, uint64_t b, ptx_type t)
{
    if (t.bits < 64)
        return extend(a, t) * extend(b, t) >> t.bits;
    if (t.kind == SIGNED)
        return (uint64_t)((__int128)(int64_t)a * (int64_t)b >> 64);
    return (uint64_t)((unsigned __int128)a * b >> 64);
}

static uint64_t magnitude(uint64_t a, ptx_type t)
{
    return integer_less(a, 0, t) ? -extend(a, t) : extend(a, t);
}

/** A GPU does not trap on a zero divisor; its result is unspecified. */
static uint64_t quotient(uint64_t a, uint64_t b, ptx_type t)
{
    if (extend(b, t) == 0)
        return UINT64_MAX;

    const uint64_t size = magnitude(a, t) / magnitude(b, t);
    return integer_less(a, 0, t) != integer_less(b, 0, t) ? -size : size;
}

static uint64_t product24(uint64_t a, uint64_t b, const instruction *in)
{
    const ptx_type narrow = {in->type.kind, 24};

    return extend(a, narrow) * extend(b, narrow) >> (in->flags & HIGH_HALF ? 16 : 0);
}

/** `dp4a` and `dp2a`: the pieces of `a` times the bytes of `b`. */
static uint64_t dot_with_bytes(uint64_t a, uint64_t b, int terms, const instruction *in)
{
    const ptx_type of_a = {in->type.kind, 32 / terms}, of_b = {in->source_type.kind, 8};
    uint64_t sum = 0;

    for (int i = 0; i < terms; i++)
        sum += extend(a >> i * of_a.bits, of_a) * extend(b >> i * 8, of_b);
    return sum;
}

static uint64_t lesser_of(uint64_t a, uint64_t b, ptx_type t)
{
    return integer_less(a, b, t) ? a : b;
}

static uint64_t greater_of(uint64_t a, uint64_t b, ptx_type t)
{
    return integer_less(a, b, t) ? b : a;
}

LANEWISE(add, a + b)
LANEWISE(subtract, a - b)
LANEWISE(negate, -a)
LANEWISE(absolute, magnitude(a, t))
LANEWISE(minimum, lesser_of(a, b, t))
LANEWISE(maximum, greater_of(a, b, t))
LANEWISE(any_quotient, quotient(a, b, t))
LANEWISE(any_remainder, a - quotient(a, b, t) * b)
LANEWISE(add_distance, c + (integer_less(a, b, t) ? b - a : a - b))
// `mul` is `mad` with c in the zero register.
LANEWISE(multiply_low, (a * b) + c)
LANEWISE(multiply_high, high_product(a, b, t) + c)
LANEWISE(multiply_wide, extend(a, t) * extend(b, t) + c)
LANEWISE(multiply24, product24(a, b, in) + c)
LANEWISE(dot4, dot_with_bytes(a, b, 4, in) + c)
LANEWISE(dot2, dot_with_bytes(a, in->flags &HIGH_HALF ? b >> 16 : b, 2, in) + c)

/** `operation` on the low 16 bits of a and b, and on the 16 above those. */
#define IN_HALVES(operation) \
    ((operation(a, b, half_of(in)) & 0xffff) | operation(a >> 16, b >> 16, half_of(in)) << 16)

static ptx_type half_of(const instruction *in)
{
    return (ptx_type){in->source_type.kind, 16};
}

static uint64_t sum_of(uint64_t a, uint64_t b, ptx_type t)
{
    return extend(a, t) + extend(b, t);
}

LANEWISE(add_pairs, IN_HALVES(sum_of))
LANEWISE(minimum_of_pairs, IN_HALVES(lesser_of))
LANEWISE(maximum_of_pairs, IN_HALVES(greater_of))

/** A lane may divide by zero as long as it does not use the result, which an observer follows. */
static void run_division(warp *w, const instruction *in, lanes active, executor *compute)
{
    lanes by_zero = 0;

    FOR_ALL_LANES (lane)
        by_zero |= (lanes)((w->registers[in->b][lane] & low_bits(in->type.bits)) == 0) << lane;
    compute(w, in, active);
    if ((by_zero & active) != 0)
        ANNOUNCE(
            w->block->launch, result_unspecified, w, in, by_zero & active,
            "this divides an integer by zero, which on a card gives a meaningless value and no "
            "error");
}

static void divide(warp *w, const instruction *in, lanes active)
{
    run_division(w, in, active, any_quotient);
}

static void remainder_of(warp *w, const instruction *in, lanes active)
{
    run_division(w, in, active, any_remainder);
}

/** The links of a sum that is wider than 64 bits: `add.cc`, `addc`, `subc`, `madc`. */
static void add_with_carry(warp *w, const instruction *in, lanes active)
{
    const uint64_t mask = low_bits(in->type.bits);

    FOR_LANES (lane, active) {
        uint64_t a = w->registers[in->a][lane], b = w->registers[in->b][lane];
        const uint64_t carry = in->flags & CARRY_IN ? w->registers[CARRY_REGISTER][lane] : 0;

        if (in->flags & HAS_PRODUCT) {
            a = in->flags & HIGH_HALF ? high_product(a, b, in->type) : a * b;
            b = w->registers[in->c][lane];
        }

        const unsigned __int128 left = a & mask, right = (unsigned __int128)(b & mask) + carry;
        const unsigned __int128 sum = in->flags & SUBTRACTS ? left - right : left + right;
        w->registers[in->d][lane] = (uint64_t)sum;
        if (in->flags & CARRY_OUT)
            w->registers[CARRY_REGISTER][lane] = (uint64_t)(sum >> in->type.bits) & 1;
    }
}

/** The opcode's `mode` is its number of sources. */
static void decode_plain(decoder *d)
{
    d->in->type = take_type(d);
    require(d, is_integer(d->in->type));
    take_plain_operands(d, d->in->mode);
}

/** Two 16-bit integers in each register, as `__vminu2` and its kin have them from sm_90 on. */
static void decode_pairs(decoder *d)
{
    const int kind = take_one_of(d, "u16x2 s16x2");

    require(d, kind != ABSENT);
    d->in->type = U32;
    d->in->source_type = (ptx_type){kind == 0 ? UNSIGNED : SIGNED, 32};
    take_plain_operands(d, 2);
}

static void decode_multiply(decoder *d)
{
    static executor *const parts[] = {NULL, multiply_low, multiply_high, multiply_wide};

    d->in->execute = parts[1 + take_one_of(d, "lo hi wide")];
    require(d, d->in->execute != NULL);
    decode_plain(d);
}

static void take_half(decoder *d)
{
    if (take(d, "hi"))
        d->in->flags |= HIGH_HALF;
    else
        require(d, take(d, "lo"));
}

static void decode_multiply24(decoder *d)
{
    take_half(d);
    decode_plain(d);
}

static void decode_dot(decoder *d)
{
    if (opcode_is(d->in, "dp2a"))
        take_half(d);
    decode_plain(d);
    d->in->source_type = take_type(d);
}

/** The opcode's `mode` is its flags. */
static void decode_carry(decoder *d)
{
    instruction *in = d->in;

    in->flags = in->mode | (take(d, "cc") ? CARRY_OUT : 0);
    in->mode = in->flags & HAS_PRODUCT ? 3 : 2;
    require(d, in->flags & (CARRY_IN | CARRY_OUT));
    if (in->flags & HAS_PRODUCT)
        take_half(d);
    decode_plain(d);
}

const opcode integer_opcodes[] = {
    {"add", decode_plain, add, 2},
    {"sub", decode_plain, subtract, 2},
    {"neg", decode_plain, negate, 1},
    {"abs", decode_plain, absolute, 1},
    {"min", decode_plain, minimum, 2},
    {"max", decode_plain, maximum, 2},
    {"add", decode_pairs, add_pairs},
    {"min", decode_pairs, minimum_of_pairs},
    {"max", decode_pairs, maximum_of_pairs},
    {"div", decode_plain, divide, 2},
    {"rem", decode_plain, remainder_of, 2},
    {"sad", decode_plain, add_distance, 3},
    {"mul", decode_multiply, NULL, 2},
    {"mad", decode_multiply, NULL, 3},
    {"mul24", decode_multiply24, multiply24, 2},
    {"mad24", decode_multiply24, multiply24, 3},
    {"dp2a", decode_dot, dot2, 3},
    {"dp4a", decode_dot, dot4, 3},
    {"add", decode_carry, add_with_carry, 0},
    {"addc", decode_carry, add_with_carry, CARRY_IN},
    {"sub", decode_carry, add_with_carry, SUBTRACTS},
    {"subc", decode_carry, add_with_carry, SUBTRACTS | CARRY_IN},
    {"mad", decode_carry, add_with_carry, HAS_PRODUCT},
    {"madc", decode_carry, add_with_carry, HAS_PRODUCT | CARRY_IN},
    {0},
};
