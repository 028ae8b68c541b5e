/**
 * @file
 * The arguments of the *power-of-two kernels* (power_of_two_kernels/). A *pass* reads and writes
 * the array once, and runs some of the transform's stages. Not for callers.
 *
 * A pass sees the array as a matrix of scalars, and transforms a few bits of the row number. A
 * *tile* is what one block or cluster works on: a *run* of 2^run_bits neighbouring columns, in as
 * many rows as fill the tile:
 *
 *     tile index = | row | column: run_bits |
 *
 * So an array of contiguous real vectors is a matrix of one column, and one of complex vectors has
 * two. In registers, values are *sums*: float32 for a 16-bit type, and otherwise of the scalar's
 * own type. Threads hold a tile in *packs*: the 16 bytes of sums that one instruction moves.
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

/** What a kernel may assume about its tile. Each assumption saves instructions. */
typedef enum {
    SHORT_VECTORS, /**< The tile is contiguous, and a warp holds whole vectors. */
    WHOLE_VECTORS, /**< The tile is contiguous, and holds whole vectors of 16 scalars or more. */
    /**
     * The tile is contiguous, and every bit of its index is transformed, except a lowest bit that
     * chooses between two columns, such as the real and the imaginary part.
     */
    ONE_VECTOR,
    COLUMNS, /**< Runs have at least 8 packs, and no tile reaches past the array's edge. */
    PACKS,   /**< No pack is split or misaligned. */
    SCALARS, /**< No assumption: the kernel moves one scalar at a time. */
} tile_layout;

/**
 * The *shapes*: one line for each one-pass kernel. A block holds 2^BLOCK packs, a thread holds
 * 2^WINDOW of them, and 2^CLUSTER blocks share a tile. THREADS is the launch bound: that many
 * threads must fit an SM, which caps the registers.
 *
 * A *cost* is a time, in percent of the time that a plain copy of the array takes. MEMORY and SMS
 * have two costs each: for scalars of 32 or 64 bits, and then for scalars of 16 bits. MEMORY is the
 * cost when the kernel is memory-bound, as most are on an H100; 0 means that the kernel is not
 * built for these types. SMS is the cost of the SMs' work, as measured on an H200, whose faster
 * memory exposes it; 0 means that the kernel is memory-bound there too. From the two, plan.c works
 * out what a kernel costs on any card.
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
 * Two fused kernels are numbered after the shapes. Each runs a ONE_VECTOR pass and a COLUMNS pass
 * in one launch, with these values of BLOCK and WINDOW. The first is compiled for two blocks on an
 * SM, and the second for three.
 */
enum { FUSED_BLOCK_BITS = 12, FUSED_WINDOW_BITS = 4 };

enum { MAX_TILE_BITS = 18 };

/** Log2 of the fewest packs in a run of a COLUMNS kernel whose tile has 2^tile_pack_bits packs. */
#define FWT_RUN_PACK_BITS(tile_pack_bits) ((tile_pack_bits) > 12 ? 3 : 4)

typedef enum { FROM, TO } pass_side;

typedef struct {
    size_t rows, columns;
    double scale;
    unsigned stages; /**< A mask of the tile index's bits to transform. */
    unsigned tiles, tiles_across;
    /** If not 0, each block prefetches into L2 the tile this many tiles after its own. */
    unsigned ahead;
    int run_bits;
    int slice_bits; /**< A *slice* is 2^slice_bits rows. A gap may follow each slice. */
    /** The element at tile index i is padding if `(i & vector_mask) >= vector_end`. */
    unsigned vector_mask, vector_end;
    /**
     * For ::FROM and ::TO: the knee of a float16 array with headroom, else 0. See intermediate.h.
     */
    float knee[2];
    char *data[2];
    size_t stride[2]; /**< In scalars, from one slice of rows to the next. */
    /**
     * The distance in bytes between two elements whose tile indices differ only in the given bit.
     * This field is last, since most kernels need not fetch it.
     */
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
    /**
     * The counter from which blocks draw their tickets. NULL if each pass has a launch of its own,
     * so that no block need wait.
     */
    unsigned *tickets;
    unsigned *finished; /**< For each group, how many tiles of the first pass have been stored. */
    unsigned first_tile, tiles;
    unsigned lead;
    unsigned first_ticket; /**< The ticket of block 0, if `tickets` is NULL. */
    int group_bits, burst_bits;
} schedule;

/**
 * Each returns the kernel with this `number` (its line in ::FWT_SHAPES) for scalars of 16, 32 or 64
 * bits. These are float16, float32 and float64 or, with `other`, bfloat16, int32 and int64.
 */
const void *fwt_kernel_16(bool other, int number);
const void *fwt_kernel_32(bool other, int number);
const void *fwt_kernel_64(bool other, int number);

#ifdef __CUDACC__
}
#endif

#endif
