/**
 * @file
 * One trip of an array through the SMs, as the host describes it to a kernel. Not for callers.
 *
 * A pass sees the array as a matrix of scalars, and transforms a few bits of the row number. A tile
 * is a *run* of 2^run_bits neighbouring columns, in as many rows as fill it:
 *
 *     tile index = | row | column: run_bits |
 *
 * So whole vectors are the case of one column, and complex ones of two. Threads hold a tile in
 * *packs*: the 16 bytes of sums that one instruction moves.
 */
#ifndef FWT_PASS_H
#define FWT_PASS_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __CUDACC__
#define FWT_ANYWHERE __host__ __device__
extern "C" {
#else
#define FWT_ANYWHERE
#endif

/** What a kernel may assume about its tile. The more, the fewer instructions it needs. */
typedef enum {
    SHORT_VECTORS, /**< No gaps, and a warp holds whole vectors. */
    WHOLE_VECTORS, /**< No gaps, and a block holds whole vectors of 16 scalars or more. */
    ONE_VECTOR, /**< No gaps, and every bit is transformed but the one that picks a complex part. */
    COLUMNS,    /**< Runs of at least 8 packs, and none reaches past the edge. */
    PACKS,      /**< No pack is split or misaligned. */
    SCALARS,    /**< It may assume nothing, and moves one scalar at a time. */
} tile_layout;

/**
 * Every kernel there is. A block holds 2^BLOCK packs, a thread 2^WINDOW of them, and 2^CLUSTER
 * blocks share a tile. THREADS on an SM is what caps the registers.
 *
 * The costs are hundredths of a copy, each for wide types and then for those of 16 bits. MEMORY is
 * the cost where the SMs keep up, as most do on an H100; it is 0 if the kernel is not built. SMS is
 * what the SMs need, as an H200's faster memory shows it, or 0 if it stays hidden there too.
 * plan.c works out from these two what a kernel costs on any card.
 */
// clang-format off
#define FWT_SHAPES(X)                                                     \
/*    LAYOUT         BLOCK WINDOW CLUSTER THREADS    MEMORY       SMS */  \
    X(SHORT_VECTORS,     8,     1,      0,   1024,  99,  99,    0,   0)   \
    X(SHORT_VECTORS,     9,     2,      0,   1024, 100, 101,    0,   0)   \
    X(ONE_VECTOR,        8,     3,      0,   1024, 100, 100,    0,   0)   \
    X(ONE_VECTOR,        9,     3,      0,   1024, 100, 100,    0,   0)   \
    X(WHOLE_VECTORS,     9,     3,      0,   1024,   0, 100,    0,   0)   \
    X(ONE_VECTOR,       10,     3,      0,   1024, 100, 100,    0,   0)   \
    X(ONE_VECTOR,       11,     4,      0,    512, 100, 100,    0,   0)   \
    X(ONE_VECTOR,       12,     4,      0,    512, 100, 100,    0, 102)   \
    X(ONE_VECTOR,       13,     4,      0,    512, 100, 101,  102, 123)   \
    X(ONE_VECTOR,       12,     4,      1,    768,   0, 100,    0, 122)   \
    X(ONE_VECTOR,       12,     5,      1,    384, 101,   0,  103,   0)   \
    X(ONE_VECTOR,       12,     4,      2,    768,   0, 112,    0, 156)   \
    X(ONE_VECTOR,       12,     5,      2,    384, 100,   0,  108,   0)   \
    X(ONE_VECTOR,       12,     5,      3,    384, 100, 134,  115, 192)   \
    X(ONE_VECTOR,       12,     4,      4,    768, 106,   0,  129,   0)   \
    X(ONE_VECTOR,       12,     5,      4,    384,   0, 157,    0, 221)   \
    X(COLUMNS,          12,     4,      0,    512, 100,   0,  102,   0)   \
    X(COLUMNS,          12,     4,      0,    768,   0, 100,    0, 108)   \
    X(COLUMNS,          12,     4,      1,    512, 103,   0,  112,   0)   \
    X(COLUMNS,          12,     4,      1,    768,   0, 108,    0, 138)   \
    X(COLUMNS,          13,     4,      0,    512, 106, 125,  117, 154)   \
    X(COLUMNS,          12,     4,      2,    768, 107, 120,  113, 155)   \
    X(COLUMNS,          12,     4,      3,    768, 109, 126,  119, 172)   \
    X(PACKS,            12,     4,      0,    512, 101, 102,  104, 121)   \
    X(SCALARS,          12,     4,      0,    512, 105, 140,    0,   0)
// clang-format on

/**
 * Two more kernels follow the list. Each is a ONE_VECTOR and a COLUMNS pass of this size together,
 * the first for two blocks on an SM and the second for three.
 */
enum { FUSED_BLOCK_BITS = 12, FUSED_WINDOW_BITS = 4 };

enum { MAX_TILE_BITS = 18 };

/** Runs of COLUMNS have at least 2^so many packs, in a tile of 2^tile_pack_bits. */
#define FWT_RUN_PACK_BITS(tile_pack_bits) ((tile_pack_bits) > 12 ? 3 : 4)

typedef enum { FROM, TO } pass_side;

typedef struct {
    size_t rows, columns;
    double scale;
    unsigned stages; /**< A mask of the tile index's bits to transform. */
    unsigned tiles, tiles_across;
    unsigned ahead; /**< If not 0, a tile asks L2 for the one that is this many further on. */
    int run_bits;
    int slice_bits; /**< There may be a gap after every 2^slice_bits rows. */
    /** Of a tile index's bits in `vector_mask`, those from `vector_end` on are padding. */
    unsigned vector_mask, vector_end;
    float knee[2]; /**< Of a float16 array with headroom, and else 0. See intermediate.h. */
    char *data[2];
    size_t stride[2]; /**< In scalars, from one slice of rows to the next. */
    /** How far each bit of a tile index leads. Last, since most kernels need not fetch it. */
    size_t bit_bytes[2][MAX_TILE_BITS];
} pass;

static inline FWT_ANYWHERE size_t offset_of(const pass *p, pass_side side, size_t row,
                                            size_t column)
{
    const size_t slice = row >> p->slice_bits;

    return slice * p->stride[side] + (row - (slice << p->slice_bits)) * p->columns + column;
}

/** How the tiles of two passes share a launch. See power_of_two_kernels/fused.cuh. */
typedef struct {
    unsigned *tickets;  /**< NULL if each pass has its own launch, and no block need wait. */
    unsigned *finished; /**< For each group, how many of its first tiles are in memory. */
    unsigned first_tile, tiles;
    unsigned lead;
    unsigned first_ticket; /**< That of block 0, if none are drawn. */
    int group_bits, burst_bits;
} schedule;

/** Kernel `number` for the float type of that size or, with `other`, for bfloat16 or an integer. */
const void *fwt_kernel_16(bool other, int number);
const void *fwt_kernel_32(bool other, int number);
const void *fwt_kernel_64(bool other, int number);

#ifdef __CUDACC__
}
#endif

#endif
