/**
 * @file
 * PTX's fundamental types.
 *
 * A register holds 64 bits whatever its type. The bits above the type's width mean nothing, so
 * whoever reads a value cuts it down or extends it first.
 */
#ifndef SIM_PTX_TYPE_H
#define SIM_PTX_TYPE_H

#include "sim/ptx/lexer.h"

typedef enum {
    NO_TYPE,
    UNSIGNED,
    SIGNED,
    PREDICATE,
    F16,
    BF16,
    TF32,
    F32,
    F64,
    E4M3,
    E5M2
} type_kind;

typedef struct {
    uint8_t kind; /**< A ::type_kind. The untyped `.b32` and its like count as unsigned. */
    uint8_t bits;
    bool is_pair; /**< Two 16-bit floats in 32 bits. */
} ptx_type;

/** The type of a name without its dot, such as `f32`. Its kind is `NO_TYPE` if there is none. */
ptx_type type_named(span name);

static inline bool is_float(ptx_type type)
{
    return type.kind >= F16;
}

/** Only `wgmma` takes these as types, so type_named() does not know them. */
static inline bool is_fp8(type_kind kind)
{
    return kind == E4M3 || kind == E5M2;
}

static inline bool is_integer(ptx_type type)
{
    return type.kind == UNSIGNED || type.kind == SIGNED;
}

static inline uint64_t low_bits(unsigned count)
{
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

/** A value as 64 bits: its sign extended if the type has one, else zeros. Has no branch. */
static inline uint64_t extend(uint64_t value, ptx_type type)
{
    const uint64_t sign = (uint64_t)(type.kind == SIGNED) << ((type.bits - 1) & 63);

    return ((value & low_bits(type.bits)) ^ sign) - sign;
}

/** Turns integers of type `t` into signed ones of the same order, which SIMD compares best. */
static inline int64_t rank_of_integer(uint64_t a, ptx_type t)
{
    return (int64_t)((a << ((64 - t.bits) & 63)) ^ ((uint64_t)(t.kind != SIGNED) << 63));
}

static inline bool integer_less(uint64_t a, uint64_t b, ptx_type t)
{
    return rank_of_integer(a, t) < rank_of_integer(b, t);
}

#endif
