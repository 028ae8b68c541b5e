/**
 * @file
 * The arguments of the *wgmma kernel* (wgmma_kernel/), which stands in for the row kernels of
 * row_pass.h where the input has 16 bits and the card has TMA and `wgmma`. Not for callers.
 *
 * The kernel reads a transform block as a matrix X with 16 to 128 columns, and computes W X H. The
 * *widened* matrix W mixes the parts as the request's matrix does, and also runs the stages among
 * the rows of a part. TMA fetches X, `wgmma` multiplies it by W, and threads run the stages among
 * the columns, which are H, on the sums. The lesson of day20/model works this through. A *tile* is
 * as many transform blocks as make 128 columns side by side. Each warpgroup computes 64 rows of it.
 *
 * A transform block of up to 256 elements is *dense*: W is then the whole transform, and no stages
 * remain. A tile X has 64 such blocks as its rows, and each warpgroup computes 128 columns of the
 * product of X and W's transpose.
 */
#ifndef FWT_WGMMA_PASS_H
#define FWT_WGMMA_PASS_H

#include "row_pass.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /** The shape of one `wgmma`. The terms that it adds up are a *segment* of the whole sum. */
    WGMMA_ROWS = 64,
    WGMMA_COLUMN_BITS = 7,
    WGMMA_COLUMNS = 1 << WGMMA_COLUMN_BITS,
    SEGMENT_TERMS = 16,
    W_PANEL_TERMS = 32,
    WARPGROUP_WARPS = 4,
    WARPGROUP_THREADS = 128,
    /** An SM has the registers for this many warpgroups, in one thread block or in several. */
    MAX_WARPGROUPS = 4,
    MAX_DENSE_WARPGROUPS = 3,
    MOST_TERMS = MAX_WARPGROUPS * WGMMA_ROWS,
    /** The narrowest and the widest rows that TMA can swizzle. */
    LEAST_PANEL_ROW_BYTES = 32,
    MOST_PANEL_ROW_BYTES = 128,
    MAX_BUFFERS = 2,
    /** The bytes at the start of shared memory that hold the mbarriers and the amaxes. */
    WGMMA_HEADER_BYTES = 1024,
};

/** What the kernel does with its results. */
typedef enum {
    TO_FLOATS,
    /**
     * It quantises them in groups whose size is a power of two, and which lie within 8 rows of X,
     * or within 128 elements of a dense transform block.
     */
    TO_SHORT_GROUPS,
    /** It quantises them with one scale for each transform block, which must not be dense. */
    TO_WHOLE_BLOCKS,
} wgmma_ending;

/** What the kernel needs beside a ::row_pass. */
typedef struct {
    unsigned block; /**< The elements of a transform block, without any padding. */
    unsigned blocks, blocks_in_tile;
    divisor blocks_in_row;
    int column_bits; /**< A transform block that is not dense has 2^column_bits columns in X. */

    /**
     * For each of a thread's slots, how many elements its pack is from that of slot 0.
     * `slot_columns` counts as if the transform blocks had no gaps between them, and `slot_outputs`
     * counts in the output array.
     */
    unsigned slot_columns[ROW_SLOTS], slot_outputs[ROW_SLOTS];
    unsigned input_step, output_step; /**< The elements from one transform block to the next. */

    unsigned terms, segments; /**< W is `terms` x `terms`, and the segments cover its columns. */
    unsigned w_panels, w_panel_bytes;
    int widening_bits; /**< Each entry of the matrix is 2^widening_bits rows and columns of W. */
    /**
     * Whether W is made before wait_for_earlier_kernel(), and so while the previous kernel still
     * runs. That hides the work if the launch is small, and is allowed only if no kernel can have
     * written the matrix.
     */
    bool makes_w_early;

    /**
     * In shared memory, a tile consists of *panels*: ranges of its columns, each stored row after
     * row with `panel_row_bytes` (32, 64 or 128) in a row. One copy by TMA fills a *box*, which is
     * one panel for each of the transform blocks that lie side by side.
     */
    unsigned panel_row_bytes, panel_bytes, boxes, tile_bytes;
    divisor packs_in_panel;
    /** The elements to the next panel, and to a panel's next row, if the input had no gaps. */
    unsigned panel_step, row_step;
    unsigned last_row, last_column; /**< A pack that starts beyond either is padding. */
    unsigned buffers;               /**< The tiles that shared memory holds. W follows them. */
    unsigned turns; /**< The most tiles that a thread block takes, one in each *turn*. */
    unsigned tiles_to_next_block, tiles_to_next_turn;
} wgmma_pass;

/** Returns the kernel for float16 or bfloat16. Its first argument is the input's tensor map. */
const void *fwt_wgmma_kernel(bool is_bfloat16, bool is_dense, wgmma_ending ending);

#ifdef __cplusplus
}
#endif

#endif
