/**
 * @file
 * For the many instructions in which each lane computes its result from its own operands.
 */
#ifndef SIM_OPS_LANEWISE_H
#define SIM_OPS_LANEWISE_H

#include "sim/machine/warp.h"

/**
 * Defines an executor from an expression in `a`, `b`, `c`, `e`, the type `t` and `in`.
 *
 * It is evaluated for all 32 lanes, which lets the compiler use SIMD, and kept for the active ones.
 * So it must be harmless on any bits.
 */
#define LANEWISE(name, expression)                                             \
    static void name(warp *w, const instruction *in, lanes active)             \
    {                                                                          \
        const ptx_type t = in->type;                                           \
        row result;                                                            \
                                                                               \
        FOR_ALL_LANES (lane) {                                                 \
            const uint64_t a = w->rows[in->a][lane], b = w->rows[in->b][lane]; \
            const uint64_t c = w->rows[in->c][lane], e = w->rows[in->e][lane]; \
                                                                               \
            (void)t, (void)a, (void)b, (void)c, (void)e;                       \
            result[lane] = (expression);                                       \
        }                                                                      \
        write_row(w, in->d, result, active);                                   \
    }

/** Whether a < b, for integers of type `t`. */
static inline bool integer_less(uint64_t a, uint64_t b, ptx_type t)
{
    const uint64_t flip = (uint64_t)(t.kind == SIGNED) << 63;

    return (extend(a, t) ^ flip) < (extend(b, t) ^ flip);
}

#endif
