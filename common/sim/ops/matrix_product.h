/**
 * @file
 * The arithmetic that `wmma` and `mma.sync` share, once their operands have left the registers.
 */
#ifndef SIM_OPS_MATRIX_PRODUCT_H
#define SIM_OPS_MATRIX_PRODUCT_H

#include "sim/machine/state.h"
#include "sim/ptx/float_format.h"

/** A is m x k and B is k x n. n is a multiple of 8. */
typedef struct {
    int m, n, k;
} product_shape;

/** Takes one element from each lane of a register, where it starts at bit `first_bit`. */
void unpack_elements(const warp_register words, int first_bit, ptx_type type,
                     double values[WARP_SIZE]);

/**
 * C += A B, for matrices that are stored row by row.
 *
 * Halves are summed as half_sum() does it. Any other sum is made in a double, for the caller to
 * round once. A Tensor Core may be a few units in the last place off.
 */
void add_product(product_shape shape, const double *a, const double *b, double *c,
                 type_kind sum_kind);

/** Rounds a finished sum to its type. An integer wraps around. */
static inline uint64_t bits_of_sum(double sum, ptx_type type)
{
    return type.kind == F32 ? from_f32((float)sum)
           : is_float(type) ? float_encode(sum, type.kind, 0)
                            : (uint32_t)(int64_t)sum;
}

#endif
