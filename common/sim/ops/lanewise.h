/**
 * @file
 * For the many instructions in which each lane computes its result from its own operands.
 */
#ifndef SIM_OPS_LANEWISE_H
#define SIM_OPS_LANEWISE_H

#include "sim/machine/state.h"

/** A result register may also be a source, so GCC must be told that lanes do not interfere. */
#ifdef __clang__
#define LANES_ARE_INDEPENDENT
#else
#define LANES_ARE_INDEPENDENT _Pragma("GCC ivdep")
#endif

/**
 * Defines an executor from an expression in `a`, `b`, `c`, `e`, the type `t` and `in`.
 *
 * It is evaluated for all 32 lanes, which lets the compiler use SIMD, and kept for the active ones.
 * So it must be harmless on any bits.
 */
#define LANEWISE(name, expression)                                                 \
    SIMD_FUNCTION static void name(warp *w, const instruction *in, lanes active)   \
    {                                                                              \
        const ptx_type t = in->type;                                               \
        const uint64_t *as = w->registers[in->a], *bs = w->registers[in->b];       \
        const uint64_t *cs = w->registers[in->c], *es = w->registers[in->e];       \
        warp_register spare;                                                       \
        uint64_t *result = active == ALL_LANES ? w->registers[in->d] : spare;      \
                                                                                   \
        LANES_ARE_INDEPENDENT FOR_ALL_LANES (lane)                                 \
        {                                                                          \
            const uint64_t a = as[lane], b = bs[lane], c = cs[lane], e = es[lane]; \
                                                                                   \
            (void)t, (void)a, (void)b, (void)c, (void)e;                           \
            result[lane] = (expression);                                           \
        }                                                                          \
        if (result == spare)                                                       \
            write_register(w, in->d, spare, active);                               \
    }

#endif
