/**
 * @file
 * The arithmetic that `wmma`, `mma.sync` and `wgmma` share, once their operands have left the
 * registers.
 */
#ifndef SIM_OPS_MATRIX_PRODUCT_H
#define SIM_OPS_MATRIX_PRODUCT_H

#include "sim/machine/state.h"
#include "sim/ops/aligned_sum.h"
#include "sim/ptx/float_format.h"

/** A is m x k and B is k x n. n is a multiple of 8. */
typedef struct {
    int m, n, k;
} product_shape;

/** Takes one element from each lane of a register, where it starts at bit `first_bit`. */
void unpack_elements(const warp_register words, int first_bit, ptx_type type,
                     double values[WARP_SIZE]);

/** Where a matrix's lines and their terms lie in an array: A's lines are rows, and B's columns. */
typedef struct {
    long lines, line_stride, term_stride;
} operand_layout;

/** Stores each lane's value in a matrix: lane 0's at `first`, and the others by the two strides. */
static inline void spread_values(const double values[WARP_SIZE], long group_stride,
                                 long member_stride, double *first)
{
    for (long group = 0; group < 8; group++)
        for (long member = 0; member < 4; member++)
            first[group * group_stride + member * member_stride] = values[4 * group + member];
}

/** Reads A or B from registers that are spread as in mma.c. Returns the register after its last. */
const uint32_t *gather_operand(const warp *w, const uint32_t *registers, operand_layout layout,
                               int terms, ptx_type type, double *matrix);

/**
 * C += A B, for matrices that are stored row by row.
 *
 * A sum that is a half, or of 8-bit floats, is an aligned_sum(). Any other sum is made in a double,
 * for the caller to round once. A Tensor Core may be a few units in the last place off.
 */
void add_product(product_shape shape, const double *a, const double *b, double *c,
                 product_kinds kinds);

/** Rounds a finished sum to its type. An integer wraps around. */
static inline uint64_t bits_of_sum(double sum, ptx_type type)
{
    return type.kind == F32 ? from_f32((float)sum)
           : is_float(type) ? float_encode(sum, type.kind, 0)
                            : (uint32_t)(int64_t)sum;
}

#endif
