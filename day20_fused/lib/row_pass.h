/**
 * @file
 * One trip of an array of rows through the SMs, with all that a model does round a transform: a
 * matrix, multipliers, padding, and an output of another type. Not for callers.
 *
 * A block takes a *tile* of `height` rows by `width` columns, and numbers its elements row by row.
 * The width holds whole blocks of the transform, so the stages act on the low bits of that number.
 * What lies past a row's end or below the last row reads as zero, and is not written. Threads move
 * *packs* of 8 neighbours.
 *
 * A block of the transform may be too long for a tile. A tile is then a *strip* of it: its rows are
 * the `order` parts that the matrix mixes, and the stages that are left go to the kernels of
 * pass.h.
 */
#ifndef FWT_ROW_PASS_H
#define FWT_ROW_PASS_H

#include "pass.h"

#ifdef __cplusplus
extern "C" {
#endif

/** The last four are in the order of ::fwt_format. */
typedef enum {
    ROW_FLOAT32,
    ROW_FLOAT16,
    ROW_BFLOAT16,
    ROW_FP8,
    ROW_INT8,
    ROW_INT4,
    ROW_MXFP4
} row_format;

enum {
    ROW_PACK = 8,
    ROW_SLOTS = 4, /**< The packs that a thread holds at a time. */
    /** What a warp holds then is a *chunk*. It can do all stages and groups within one by itself.
     */
    CHUNK_BITS = 10,
    CHUNK = 1 << CHUNK_BITS,
    /** A warp's part of the product with a matrix. */
    MATRIX_ROWS_PER_WARP = 32,
    STRIP_BITS = 6,
    SHORT_ROW_THREADS = 256,
    MAX_ROW_THREADS = 640, /**< So many fit an SM, which caps the registers at 96. */
};

typedef struct {
    const void *input, *pre, *post, *matrix;
    char *output;
    void *scales;
    size_t rows;
    /** In elements, from one row to the next. With an `inner`, the input's is to the next slice. */
    size_t input_stride, output_stride;
    unsigned length;
    unsigned inner; /**< If above 1, so many rows of the input are interleaved. */

    unsigned width, height;
    unsigned width_reciprocal; /**< See divided(). */
    unsigned tiles, tiles_across;
    unsigned ahead; /**< If not 0, a tile asks L2 for the one that is this many further on. */
    /** From one row of a tile to its next: in the array's rows, its columns and its elements. */
    unsigned row_step, column_step, input_step, output_step;
    int strip_bits; /**< A block of the transform has 2^strip_bits tiles, if it is cut into strips.
                     */

    int n; /**< The stages are those of the lowest n bits. */
    unsigned order;
    unsigned teams, team_size; /**< The warps that share the product with the matrix. */
    bool is_transposed, has_float_multipliers;
    float scale;

    row_format format;
    unsigned group, groups_in_row;
    /** The elements of a tile that a group takes up, if a warp cannot hold it. Else 0. */
    unsigned group_width, group_reciprocal;
    int group_bits; /**< Of the largest aligned part of a group that a warp holds. */
    float clip;
    bool has_power_of_two_scales;

    /**
     * As in ::pass. Only ::ANY_ROWS and ::UNALIGNED_ROWS know of headroom, and for the input only
     * if they run no stage.
     */
    float knee[2];
} row_pass;

/** What a kernel may assume about where rows start and end. The more, the fewer instructions. */
typedef enum {
    AT_128,      /**< The length and the width are multiples of 128, and all is aligned to packs. */
    AT_PACKS,    /**< All is aligned to packs. */
    AT_ELEMENTS, /**< It moves one element at a time. */
} row_alignment;

/** The first three assume ::AT_128. */
typedef enum {
    LONG_ROWS,   /**< The tile goes through shared memory, and there is no matrix. */
    WIDE_MATRIX, /**< Likewise, with an order that is a multiple of 4, parts of a strip or more, and
                    no `inner`. */
    /** ::WIDE_MATRIX with `pre`. For float16 it checks the products' range, which costs registers.
     */
    WIDE_MATRIX_WITH_PRE,
    ANY_ROWS, /**< It assumes ::AT_PACKS, and does all. */
    UNALIGNED_ROWS,
    SHORT_ROWS,     /**< Each warp works by itself. It assumes ::AT_128. */
    ODD_SHORT_ROWS, /**< The same ::AT_PACKS. */
    /** ::SHORT_ROWS of 128 with no gaps and no multipliers, quantised in groups of 128 or as MXFP4.
     */
    USUAL_SHORT_ROWS,
} row_kernel;

static inline FWT_ANYWHERE bool is_quantized(row_format format)
{
    return format >= ROW_FP8;
}

static inline FWT_ANYWHERE unsigned bits_of(row_format format)
{
    return format == ROW_FLOAT32 ? 32 : format < ROW_FP8 ? 16 : format < ROW_INT4 ? 8 : 4;
}

/** By the type of the input. */
const void *fwt_rows_float32(row_kernel which, row_format format);
const void *fwt_rows_float16(row_kernel which, row_format format);
const void *fwt_rows_bfloat16(row_kernel which, row_format format);

#ifdef __cplusplus
}
#endif

#endif
