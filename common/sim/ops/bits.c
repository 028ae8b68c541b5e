/**
 * @file
 * Logic, shifts and bit fields.
 */
#include "sim/ops/decoder.h"
#include "sim/ops/lanewise.h"

enum { CLAMPS = 1, SHIFTS_LEFT = 2, GIVES_SHIFT = 4 };

/** PTX clamps a shift's count to the width, where C leaves a larger count undefined. */
static inline uint64_t shifted_left(uint64_t a, uint32_t count)
{
    return count < 64 ? a << (count & 63) : 0;
}

static inline uint64_t shifted_right(uint64_t a, uint32_t count, ptx_type t)
{
    const uint64_t fill = -(uint64_t)integer_less(a, 0, t);

    return (count < 64 ? (extend(a, t) ^ fill) >> (count & 63) : 0) ^ fill;
}

static uint64_t funnel(uint32_t low, uint32_t high, uint32_t count, unsigned flags)
{
    const uint64_t both = (uint64_t)high << 32 | low;

    count = flags & CLAMPS ? (count < 32 ? count : 32) : count % 32;
    return flags & SHIFTS_LEFT ? both << count >> 32 : both >> count;
}

static unsigned bit_length(uint64_t a)
{
    return a == 0 ? 0 : 64 - __builtin_clzll(a);
}

static uint64_t highest_unlike_sign(uint64_t a, ptx_type t, unsigned flags)
{
    const unsigned length = bit_length(integer_less(a, 0, t) ? ~extend(a, t) : extend(a, t));

    return length == 0 ? UINT32_MAX : flags & GIVES_SHIFT ? t.bits - length : length - 1;
}

static uint64_t reversed(uint64_t a, unsigned bits)
{
    uint64_t result = 0;

    for (unsigned i = 0; i < bits; i++)
        result = result << 1 | (a >> i & 1);
    return result;
}

static uint64_t field(uint64_t a, uint8_t position, uint8_t length, ptx_type t)
{
    if (length == 0)
        return 0;
    return extend(shifted_right(a, position, t), (ptx_type){t.kind, length < 64 ? length : 64});
}

static uint64_t with_field(uint64_t value, uint64_t into, uint8_t position, uint8_t length)
{
    const uint64_t mask = shifted_left(low_bits(length), position);

    return (into & ~mask) | (shifted_left(value, position) & mask);
}

static uint64_t mask_of_field(uint32_t position, uint32_t length, unsigned flags)
{
    if (flags & CLAMPS)
        return shifted_left(low_bits(length), position);
    return low_bits(length % 32) << position % 32;
}

static uint64_t permuted(uint32_t low, uint32_t high, uint64_t selectors)
{
    const uint64_t bytes = (uint64_t)high << 32 | low;
    uint64_t result = 0;

    for (int i = 0; i < 4; i++, selectors >>= 4) {
        const uint64_t byte = bytes >> 8 * (selectors & 7) & 0xff;

        result |= (selectors & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

static inline uint64_t from_truth_table(uint64_t a, uint64_t b, uint64_t c, uint64_t table)
{
    uint64_t result = 0;

    for (int i = 0; i < 8; i++)
        result |= -(table >> i & 1) & (i & 4 ? a : ~a) & (i & 2 ? b : ~b) & (i & 1 ? c : ~c);
    return result;
}

/** The position of the `offset`-th set bit, counting from `base` up, or down if it is negative. */
static uint64_t nth_set_bit(uint32_t mask, uint32_t base, int32_t offset)
{
    const uint32_t step = offset < 0 ? UINT32_MAX : 1;
    int64_t left = offset < 0 ? -(int64_t)offset : offset;

    if (offset == 0)
        return base < 32 && (mask >> base & 1) ? base : UINT32_MAX;
    for (uint32_t position = base; position < 32; position += step)
        if ((mask >> position & 1) && --left == 0)
            return position;
    return UINT32_MAX;
}

LANEWISE(bitwise_and, (a & b))
LANEWISE(bitwise_or, a | b)
LANEWISE(bitwise_xor, a ^ b)
LANEWISE(bitwise_not, a ^ low_bits(t.bits)) // A predicate must stay 0 or 1.
LANEWISE(logical_not, extend(a, t) == 0)
LANEWISE(shift_left, shifted_left(a, b))
LANEWISE(shift_right, shifted_right(a, b, t))
LANEWISE(funnel_shift, funnel(a, b, c, in->flags))
LANEWISE(count_ones, __builtin_popcountll(extend(a, t)))
LANEWISE(leading_zeros, t.bits - bit_length(extend(a, t)))
LANEWISE(find_highest, highest_unlike_sign(a, t, in->flags))
LANEWISE(find_nth, nth_set_bit(a, b, (int32_t)c))
LANEWISE(reverse, reversed(a, t.bits))
LANEWISE(extract_field, field(a, b, c, t))
LANEWISE(insert_field, with_field(a, b, c, e))
LANEWISE(field_mask, mask_of_field(a, b, in->flags))
LANEWISE(permute_bytes, permuted(a, b, c))
LANEWISE(any_logic, from_truth_table(a, b, c, e))

/** The opcode's `mode` is its number of sources. */
static void decode_plain(decoder *d)
{
    d->in->type = take_type(d);
    require(d, !is_float(d->in->type));
    take_plain_operands(d, d->in->mode);
}

static void decode_mask(decoder *d)
{
    const int overflow = take_one_of(d, "wrap clamp");

    require(d, overflow != ABSENT);
    d->in->flags = overflow == 1 ? CLAMPS : 0;
    decode_plain(d);
}

static void decode_funnel(decoder *d)
{
    const int direction = take_one_of(d, "r l");

    require(d, direction != ABSENT);
    decode_mask(d);
    d->in->flags |= direction == 1 ? SHIFTS_LEFT : 0;
}

static void decode_find(decoder *d)
{
    d->in->flags = take(d, "shiftamt") ? GIVES_SHIFT : 0;
    decode_plain(d);
}

const opcode bit_opcodes[] = {
    {"and", decode_plain, bitwise_and, 2},
    {"or", decode_plain, bitwise_or, 2},
    {"xor", decode_plain, bitwise_xor, 2},
    {"not", decode_plain, bitwise_not, 1},
    {"cnot", decode_plain, logical_not, 1},
    {"shl", decode_plain, shift_left, 2},
    {"shr", decode_plain, shift_right, 2},
    {"shf", decode_funnel, funnel_shift, 3},
    {"popc", decode_plain, count_ones, 1},
    {"clz", decode_plain, leading_zeros, 1},
    {"bfind", decode_find, find_highest, 1},
    {"fns", decode_plain, find_nth, 3},
    {"brev", decode_plain, reverse, 1},
    {"bfe", decode_plain, extract_field, 3},
    {"bfi", decode_plain, insert_field, 4},
    {"prmt", decode_plain, permute_bytes, 3},
    {"lop3", decode_plain, any_logic, 4},
    {"bmsk", decode_mask, field_mask, 2},
    {0},
};
