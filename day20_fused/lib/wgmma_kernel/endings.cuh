/**
 * @file
 * The three ways from a tile's sums to the output. Each has a kernel of its own, since a small
 * launch has too few warps to hide any latency: every instruction and branch adds to its time.
 */
#ifndef FWT_ENDINGS_CUH
#define FWT_ENDINGS_CUH

#include "product.cuh"

/** The most transform blocks that lie side by side in a tile. */
enum { MOST_BLOCKS = 8 };

/**
 * The amax of each transform block of a tile, as the bits of a float. The tiles take the three
 * tables in turn, so that one barrier for each tile suffices to fill, read and clear them.
 */
enum { AMAX_TABLES = 3 };
typedef unsigned amax_tables[AMAX_TABLES][MOST_BLOCKS];

/**
 * For ::TO_FLOATS and ::TO_SHORT_GROUPS, in which each half (8 rows of the product, see
 * product.cuh) is finished and stored by itself.
 */
template <class T, wgmma_ending Ending, class Share>
static __device__ void store_halves(Share *mine)
{
#pragma unroll
    for (int half = 0; half < HALVES && mine[half].is_needed(); half++) {
        finish_half<T>(mine[half]);
        if constexpr (Ending == TO_FLOATS) {
            store_floats(mine[half]);
        } else {
            float amax[ROW_SLOTS];

            find_amax(mine[half], mine->p.scales.group_bits, amax);
            quantize(mine[half], amax);
        }
    }
}

/** The number in the tile of the transform block that a slot's pack belongs to. */
static inline __device__ unsigned block_of_slot(const product_share<false> &mine, int slot)
{
    return (mine.home.column + (slot << INTERLEAVED)) >> mine.w.column_bits;
}

template <row_format Format>
static __device__ void quantize_blocks(const product_share<false> *mine, const unsigned *table)
{
    const row_pass &p = mine->p;
    // Each lane works out the scale of one transform block, and the others fetch it from there.
    const unsigned block = threadIdx.x % MOST_BLOCKS;
    const group_scale of_block = float_scale<Format>(p.scales, __uint_as_float(table[block]));
    group_scale s[ROW_SLOTS];

#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++)
        s[slot] = {0, __shfl_sync(ALL_LANES, of_block.scale, block_of_slot(*mine, slot)),
                   __shfl_sync(ALL_LANES, of_block.reciprocal, block_of_slot(*mine, slot))};
    if (threadIdx.x >= blockDim.x - MOST_BLOCKS && block * mine->w.block < mine->t.size)
        store_scale<Format>(p, mine->t.row, divided(mine->t.column, p.scales.group) + block,
                            of_block);
#pragma unroll
    for (int half = 0; half < HALVES && mine[half].is_needed(); half++)
        store_quantized<Format>(mine[half], s);
}

/** For ::TO_WHOLE_BLOCKS. `turn` is the tile's number among those of the thread block. */
template <class T>
static __device__ void store_whole_blocks(product_share<false> *mine, amax_tables &tables,
                                          unsigned turn)
{
    unsigned *table = tables[turn % AMAX_TABLES];
    // The mask of the lane bits within one transform block. With 16 columns it lacks bit 1, since
    // the two pairs of every four lanes are then in different transform blocks.
    const unsigned lanes_of_block = mine->w.column_bits > 4 ? 31 : 29;
    float amax[ROW_SLOTS] = {};

#pragma unroll
    for (int half = 0; half < HALVES && mine[half].is_needed(); half++) {
        finish_half<T>(mine[half]);
#pragma unroll
        for (int slot = 0; slot < ROW_SLOTS; slot++) {
            const float with_pack = larger(amax[slot], largest_in(&mine[half].v[slot * ROW_PACK]));

            amax[slot] = mine[half].home.in_block < mine->w.block ? with_pack : amax[slot];
        }
    }
    share_amax<1>(amax, lanes_of_block);
    if ((threadIdx.x & lanes_of_block) == 0) {
#pragma unroll
        for (int slot = 0; slot < ROW_SLOTS; slot++)
            atomicMax(&table[block_of_slot(*mine, slot)], __float_as_uint(amax[slot]));
    }
    __syncthreads();
    if (threadIdx.x < MOST_BLOCKS)
        tables[(turn + 2) % AMAX_TABLES][threadIdx.x] = 0;
    if (mine->p.format == ROW_INT8)
        quantize_blocks<ROW_INT8>(mine, table);
    else if (mine->p.format == ROW_INT4)
        quantize_blocks<ROW_INT4>(mine, table);
    else
        quantize_blocks<ROW_FP8>(mine, table);
}

#endif
