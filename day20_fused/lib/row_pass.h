/**
 * @file
 * The arguments of the *row kernels* (row_kernels/). In one pass over an array of rows, they do the
 * transform and what a language model needs with it: a product with a small matrix, multipliers
 * before and after, padding, and output that is quantised or of another type. Not for callers.
 *
 * A row is cut into *transform blocks* of `order` * 2^n elements, each transformed by itself. A
 * transform block consists of `order` *parts* of 2^n elements. The matrix mixes the parts, and the
 * butterfly stages run within each part. A *group* is a run of consecutive elements that share a
 * scale when they are quantised. Its *amax* is the largest of their magnitudes.
 *
 * A thread block takes a *tile* of `height` rows by `width` columns, and numbers its elements row
 * by row: that number is the *tile index*. The width holds whole transform blocks, so the stages
 * act on the low n bits of the tile index. What lies past a row's end or below the last row reads
 * as zero, and is not written. Threads move *packs* of 8 consecutive elements.
 *
 * Where the card has `wgmma`, the kernel of wgmma_pass.h replaces the row kernels for most 16-bit
 * requests that have a matrix or a long transform block.
 *
 * A transform block that is too long for shared memory is cut into *strided tiles*. The rows of a
 * strided tile are the same range of columns from each of the `order` parts. The stages that do not
 * fit within that range are left to the power-of-two kernels of pass.h.
 */
#ifndef FWT_ROW_PASS_H
#define FWT_ROW_PASS_H

#include "fwt.h"
#include "pass.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The output's format. The five quantised formats are in the same order as in ::fwt_format. */
typedef enum {
    ROW_FLOAT32,
    ROW_FLOAT16,
    ROW_BFLOAT16,
    ROW_FP8,
    ROW_INT8,
    ROW_INT4,
    ROW_MXFP4,
    ROW_NVFP4
} row_format;

enum {
    ROW_PACK = 8,
    ROW_SLOTS = 4, /**< The packs that a thread holds at a time. */
    IN_THREAD = ROW_SLOTS * ROW_PACK,
    /**
     * A *chunk* is the 1024 elements that a warp holds at a time: 32 lanes x 4 slots x 8. The warp
     * needs no other warp for the stages and the groups that lie within its chunk.
     */
    CHUNK_BITS = 10,
    CHUNK = 1 << CHUNK_BITS,
    /**
     * A warp computes 32 rows by 2^STRIP_BITS columns of the product with the matrix. These columns
     * are a *strip* of row_kernels/matrix.cuh.
     */
    MATRIX_ROWS_PER_WARP = 32,
    STRIP_BITS = 6,
    SHORT_ROW_THREADS = 128,
    MAX_ROW_THREADS = 640, /**< The launch bound of long_rows(), which caps its registers at 96. */
    /** The launch bound of small_order(), which caps its registers at 80. */
    MAX_ORDER_THREADS = 768,
    /** The shape of the blocks in which ::FWT_SCALES_IN_TILES stores the scales. */
    SCALE_TILE_VECTORS = 128,
    SCALE_TILE_GROUPS = 4,
};

/** A number with its reciprocal, so that a kernel can divide by it with a multiplication. */
typedef struct {
    unsigned value;
    uint64_t reciprocal; /**< 2^63 / `value`, rounded up. */
} divisor;

static inline FWT_ANYWHERE divisor divisor_of(unsigned value)
{
    const divisor made = {value, (uint64_t)INT64_MAX / value + 1};

    return made;
}

/** The multipliers `pre` or `post`. Column c of a row takes the factor c % `count`. */
typedef struct {
    const void *values; /**< NULL if there are none. */
    divisor count;
} row_factors;

/** How a quantised output's scales are found, and where they go. */
typedef struct {
    void *values;
    divisor group;
    /**
     * A warp finds the amax of each aligned 2^group_bits elements by itself. A group is *long*
     * unless its size is a power of two from 8 to ::CHUNK. The amax of a long group is put together
     * from those pieces in shared memory.
     */
    int group_bits;
    bool are_groups_long;
    divisor groups_in_row;
    fwt_scale_layout layout;
    float clip;
    /** FP8's scales are rounded up to powers of two, and MXFP4's so that no value is clamped. */
    bool are_rounded_up;
    float *of_tensor;     /**< NVFP4's scale for the whole tensor. */
    bool finds_of_tensor; /**< The pass computes `*of_tensor`, and stores nothing else. */
} row_scales;

typedef struct {
    const void *input, *matrix;
    char *output;
    row_factors pre, post;
    size_t rows;
    /**
     * In elements, from one row to the next. With `inner` > 1, `input_stride` leads from one slice
     * of `inner` interleaved rows to the next.
     */
    size_t input_stride, output_stride;
    unsigned length;
    /** If above 1, the input is `batch` x `length` x `inner`: this many rows are interleaved. */
    unsigned inner;
    bool keeps_inner; /**< The output's rows are interleaved like the input's. */

    divisor width;
    unsigned height;
    unsigned tiles, tiles_across;
    /** If not 0, each thread block prefetches into L2 the tile this many tiles after its own. */
    unsigned ahead;
    /**
     * The step from one row of a tile to the next: in the array's rows, in its columns, and in
     * elements of the input and the output. An ordinary tile steps by one row. A strided tile stays
     * in its row, and steps by one part.
     */
    unsigned row_step, column_step, input_step, output_step;
    /** A transform block that is cut into strided tiles has 2^strided_tile_bits of them. */
    int strided_tile_bits;

    int n; /**< The pass runs the stages of the lowest n bits of the tile index. */
    unsigned order;
    /** The thread block has `teams` teams of `team_size` warps. See row_kernels/matrix.cuh. */
    unsigned teams, team_size;
    bool is_transposed, has_float_multipliers;
    float scale;

    row_format format;
    row_scales scales;
    divisor group_width; /**< A long group's width in the tile, with any padding. */

    /**
     * The knees of the input and the output, for float16 arrays with headroom (see ::pass and
     * intermediate.h). Only ::ANY_ROWS and ::UNALIGNED_ROWS support headroom. They decode the input
     * only after the matrix and the high stages, so an input with headroom is allowed only in a
     * pass that runs no stages.
     */
    float knee[2];
} row_pass;

/** What a kernel may assume about where rows start and end. Each assumption saves instructions. */
typedef enum {
    /**
     * The rows have no gaps, so the pass takes the whole array for one long row, which meets
     * ::AT_THREADS. A column is then simply an element's number, and must fit 31 bits.
     */
    FLAT,
    /**
     * ::AT_PACKS, and the length and the tile's width are multiples of 128. A thread's four packs
     * lie within an aligned 128 elements, so they are all inside one row or all outside.
     */
    AT_THREADS,
    AT_PACKS,    /**< Pointers, strides and the length are aligned to whole packs. */
    AT_ELEMENTS, /**< No assumption: the kernel moves one element at a time. */
} row_alignment;

/** The variants of the row kernels. The first two assume ::AT_THREADS. */
typedef enum {
    LONG_ROWS, /**< The tile goes through shared memory, and there is no matrix. */
    /**
     * Like ::LONG_ROWS, but with a matrix. Its order is a multiple of 4, a part has at least
     * 2^STRIP_BITS elements, and `inner` is 1.
     */
    WIDE_MATRIX,
    ANY_ROWS,       /**< Has every option but `keeps_inner`. Assumes only ::AT_PACKS. */
    UNALIGNED_ROWS, /**< ::ANY_ROWS for ::AT_ELEMENTS. */
    SHORT_ROWS,     /**< Each warp works by itself, with no shared memory. Assumes ::FLAT. */
    ODD_SHORT_ROWS, /**< Like ::SHORT_ROWS, but assumes only ::AT_PACKS. */
    /** float32 with a matrix of one of these orders, and parts that fit a chunk. Assumes ::FLAT. */
    ORDER_12,
    ORDER_20,
    /** Like ::SHORT_ROWS, but for an `inner` above 1. */
    SHORT_COLUMNS,
    /** ::SHORT_COLUMNS for 16-bit input, in which a thread takes two neighbouring rows. */
    PAIRED_COLUMNS,
} row_kernel;

static inline FWT_ANYWHERE bool is_quantized(row_format format)
{
    return format >= ROW_FP8;
}

static inline FWT_ANYWHERE unsigned bits_of(row_format format)
{
    return format == ROW_FLOAT32 ? 32 : format < ROW_FP8 ? 16 : format < ROW_INT4 ? 8 : 4;
}

/** Each returns the kernel to launch for the input type in its name. */
const void *fwt_rows_float32(row_kernel which, row_format format);
const void *fwt_rows_float16(row_kernel which, row_format format);
const void *fwt_rows_bfloat16(row_kernel which, row_format format);

#ifdef __cplusplus
}
#endif

#endif
