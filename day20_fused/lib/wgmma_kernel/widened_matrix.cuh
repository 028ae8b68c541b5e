/**
 * @file
 * Makes the widened matrix W of wgmma_pass.h in shared memory.
 *
 * With b widening bits, W[i][j] is A[i >> b][j >> b], negated if the lowest b bits of `i & j` have
 * an odd number of ones. A is the request's matrix, or 1 if there is none. W is filled up to whole
 * segments, and to the rows that the warpgroups read, with zeros or with A's last entries. The
 * extra columns meet zeros in X, and the results of the extra rows are dropped.
 *
 * W lies in panels of 32 columns, whose rows of 64 bytes are swizzled as TMA would swizzle them.
 */
#ifndef FWT_WIDENED_MATRIX_CUH
#define FWT_WIDENED_MATRIX_CUH

#include "instructions.cuh"

#include <cuda_pipeline_primitives.h>

enum { HALVES = 2, HALF_ROWS = 8, W_ROW_BYTES = W_PANEL_TERMS * 2 };

/** The rows of W that one warpgroup reads. */
template <bool IsDense> constexpr unsigned W_ROWS = IsDense ? WGMMA_COLUMNS : WGMMA_ROWS;

/**
 * The row of W that is stored at `place`. The order decides which thread gets which results.
 *
 * A warp gets 16 neighbouring rows of a product, as two *halves* of 8. The first halves of all
 * warps come first in W, so that even an X with few rows gives each warp some.
 *
 * In a dense product, W's rows become the columns, and lane t of every four gets columns 2t and
 * 2t + 1 of every 8. With two pairs of bits swapped, it gets a whole pack: 8t to 8t + 7 of
 * every 32.
 */
template <bool IsDense> static __device__ unsigned row_at(unsigned place)
{
    const unsigned warp = place / 16, half = place / HALF_ROWS % 2;

    if (IsDense)
        return (place & ~0x1e) | (place & 0x6) << 2 | (place & 0x18) >> 2;
    return (half * blockDim.x / 32 + warp) * HALF_ROWS + place % HALF_ROWS;
}

/** Returns W[row][first] to W[row][first + 7], which come from `Entries` entries of A. */
template <class T, int Entries>
static __device__ uint4 pack_of_w(const row_pass &p, const wgmma_pass &w, unsigned row,
                                  unsigned first)
{
    const unsigned last = p.order - 1, step = p.is_transposed ? p.order : 1;
    const unsigned short *of_row =
        (const unsigned short *)p.matrix +
        min(row >> w.widening_bits, last) * (p.is_transposed ? 1 : p.order);
    const unsigned in_part = row & ((1 << w.widening_bits) - 1);
    const unsigned of_pack = __popc(in_part & first) % 2 * BOTH_SIGN_BITS;
    unsigned entries[Entries], words[ROW_PACK / 2];

#pragma unroll
    for (unsigned i = 0; i < Entries; i++)
        entries[i] = p.matrix == NULL ? BOTH_ONES<T>
                                      : of_row[min((first >> w.widening_bits) + i, last) * step];
#pragma unroll
    for (unsigned i = 0; i < ROW_PACK / 2; i++) {
        // A word's second term is odd, which flips its sign once more in an odd row.
        const unsigned of_word = (__popc(in_part & 2 * i) % 2 * BOTH_SIGN_BITS) ^ (in_part << 31);

        words[i] = __byte_perm(entries[2 * i * Entries / ROW_PACK],
                               entries[(2 * i + 1) * Entries / ROW_PACK], 0x5410) ^
                   of_pack ^ of_word;
    }
    return {words[0], words[1], words[2], words[3]};
}

/**
 * Calls `make(to, row, first)` for each pack of W that this thread makes: the one that starts at
 * W[row][first], and belongs at `to`. A warp makes 8 rows of a panel at a time.
 */
template <bool IsDense, class Maker>
static __device__ void for_my_packs(char *widened, const wgmma_pass &w, Maker make)
{
    constexpr unsigned PACKS = W_PANEL_TERMS / ROW_PACK,
                       ROUNDS = W_ROWS<IsDense> * PACKS / WARPGROUP_THREADS;
    unsigned rows[ROUNDS];

#pragma unroll
    for (unsigned i = 0; i < ROUNDS; i++)
        rows[i] = row_at<IsDense>((threadIdx.x + i * blockDim.x) / PACKS);
    widened += swizzled(threadIdx.x * sizeof(uint4), W_ROW_BYTES);
#pragma unroll 2
    for (unsigned panel = 0; panel < w.w_panels; panel++) {
        const unsigned first = panel * W_PANEL_TERMS + threadIdx.x % PACKS * ROW_PACK;

#pragma unroll
        for (unsigned i = 0; i < ROUNDS; i++)
            make((uint4 *)(widened + panel * w.w_panel_bytes) + i * blockDim.x, rows[i], first);
    }
}

template <class T, bool IsDense, int Entries>
static __device__ void widen_matrix(char *widened, const row_pass &p, const wgmma_pass &w)
{
    for_my_packs<IsDense>(widened, w, [&](uint4 *to, unsigned row, unsigned first) {
        *to = pack_of_w<T, Entries>(p, w, row, first);
    });
}

/**
 * Makes a W that is A itself with `cp.async`, so that all copies are in flight at once. The rows of
 * A must be aligned to `Count` entries.
 */
template <class T, bool IsDense, unsigned Count>
static __device__ void copy_matrix(char *widened, const row_pass &p, const wgmma_pass &w)
{
    for_my_packs<IsDense>(widened, w, [&](uint4 *to, unsigned row, unsigned first) {
    // W is padded with zeros, since copies of A's last entries would all queue at one line of L2.
#pragma unroll
        for (unsigned i = 0; i < ROW_PACK; i += Count) {
            if (row < p.order && first + i < p.order)
                __pipeline_memcpy_async((T *)to + i,
                                        (const T *)p.matrix + row * p.order + first + i,
                                        Count * sizeof(T));
            else
                *(pack<T, Count> *)((T *)to + i) = {};
        }
    });
    __pipeline_commit();
    __pipeline_wait_prior(0);
}

/** All threads of the block call this. W is complete after a proxy fence and a barrier. */
template <class T, bool IsDense>
static __device__ void make_w(char *widened, const row_pass &p, const wgmma_pass &w)
{
    const size_t offsets = (size_t)p.matrix | p.order * sizeof(T);

    if (w.widening_bits == 0 && !p.is_transposed && offsets % 8 == 0)
        return offsets % 16 == 0 ? copy_matrix<T, IsDense, 8>(widened, p, w)
                                 : copy_matrix<T, IsDense, 4>(widened, p, w);
    switch (w.widening_bits) {
    case 0: return widen_matrix<T, IsDense, 8>(widened, p, w);
    case 1: return widen_matrix<T, IsDense, 4>(widened, p, w);
    case 2: return widen_matrix<T, IsDense, 2>(widened, p, w);
    default: return widen_matrix<T, IsDense, 1>(widened, p, w);
    }
}

#endif
