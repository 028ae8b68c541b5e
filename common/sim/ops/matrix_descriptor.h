/**
 * @file
 * A *descriptor*: the 64 bits that tell `wgmma` where an operand lies in shared memory.
 *
 * An operand consists of *lines*, which are the rows of A or the columns of B. A line has 32 bytes,
 * one element for each term of the product. In memory either a line's elements are neighbours
 * (*K-major*), or the same element of eight lines is (*MN-major*, or transposed).
 */
#ifndef SIM_OPS_MATRIX_DESCRIPTOR_H
#define SIM_OPS_MATRIX_DESCRIPTOR_H

#include "sim/machine/async_work.h"
#include "sim/ops/matrix_product.h"

enum { OPERAND_LINE_BYTES = 32 };

typedef struct {
    uint64_t start; /**< A generic address. */
    uint32_t leading_bytes, stride_bytes;
    unsigned swizzle_bytes, base_offset;
    bool is_transposed;
} matrix_descriptor;

/** Reads and checks the descriptor that a warpgroup has in the register `reg`. */
matrix_descriptor descriptor_of(const async_work *product, uint32_t reg, bool is_transposed);

/**
 * Reads `layout.lines` lines from `first_line` on into `matrix`, and announces that as accesses of
 * the warp `w`.
 */
void descriptor_read(const matrix_descriptor *d, async_work *product, warp *w, int first_line,
                     operand_layout layout, ptx_type type, double *matrix);

#endif
