/**
 * @file
 * A tile's product with W: how the warpgroups compute it, which thread ends up with which packs,
 * and the butterfly stages on the way from the sums to these packs.
 *
 * A warp has 16 rows of its warpgroup's product, in two *halves* of 8. Four neighbouring lanes
 * share a row of each half, and end up with its 128 columns as in an interleaved chunk.
 */
#ifndef FWT_PRODUCT_CUH
#define FWT_PRODUCT_CUH

#include "../row_kernels/results.cuh"
#include "widened_matrix.cuh"

/** The tile with that number. Its `size` counts its transform blocks' elements with no gaps. */
static inline __device__ row_tile blocks_at(const wgmma_pass &w, unsigned number)
{
    const unsigned block = number * w.blocks_in_tile, row = divided(block, w.blocks_in_row);

    return {row, (block - row * w.blocks_in_row.value) * w.block,
            min(w.blocks - block, w.blocks_in_tile) * w.block};
}

/** Where a thread's pack of slot 0 lies in each tile. */
struct seat {
    unsigned row, column; /**< In the product. */
    /** The transform block's number in the tile, and the element's number in that block. */
    unsigned block, in_block;
};

template <bool IsDense> static __device__ seat seat_of(const wgmma_pass &w, int half)
{
    const unsigned warp = threadIdx.x / 32, in_half = threadIdx.x % 32 / 4;
    const unsigned column = threadIdx.x % 4 * ROW_PACK;

    if constexpr (IsDense) {
        const unsigned row = (warp % WARPGROUP_WARPS * HALVES + half) * HALF_ROWS + in_half;
        const unsigned in_block = warp / WARPGROUP_WARPS * WGMMA_COLUMNS + column;

        return {row, in_block, row, in_block};
    } else {
        const unsigned row = (half * blockDim.x / 32 + warp) * HALF_ROWS + in_half;

        return {row, column, column >> w.column_bits,
                (row << w.column_bits) + (column & ((1 << w.column_bits) - 1))};
    }
}

/** The four packs of one half that a thread holds: a `Share` of results.cuh. */
template <bool IsDense> struct product_share {
    static constexpr row_alignment ALIGNMENT = AT_PACKS;
    static constexpr int SLOT_BIT = INTERLEAVED;

    const row_pass &p;
    const wgmma_pass &w;
    const row_tile &t;
    seat home;
    float v[IN_THREAD];

    /** Whether the warp's 8 rows of this half hold any results, and not only padding. */
    __device__ bool is_needed() const
    {
        return IsDense || __any_sync(ALL_LANES, home.in_block < w.block);
    }

    __device__ place at(int slot) const
    {
        const unsigned index = home.block * w.block + home.in_block;
        const int count = IsDense ? (index < t.size ? w.block - home.in_block : 0)
                                  : (home.in_block < w.block ? t.size - index : 0);

        if (IsDense)
            return {0, home.block * w.output_step + home.in_block, t.column + index,
                    count - (slot << SLOT_BIT), slot << SLOT_BIT};
        return {0, home.block * w.output_step + home.in_block + w.slot_outputs[slot],
                t.column + index + w.slot_columns[slot], count - (int)w.slot_columns[slot]};
    }

    __device__ spread spread_of(unsigned bits) const
    {
        const int column_bits = IsDense ? WGMMA_COLUMN_BITS : w.column_bits;
        const unsigned in_row = bits & ((1 << column_bits) - 1);

        return {in_row >> SLOT_BIT, (in_row / ROW_PACK % 4) | (bits >> column_bits << 2)};
    }
};

/**
 * The bytes from the previous segment to `segment`, in an operand whose terms are its columns.
 * Where a panel's row ends, the terms go on in the next panel.
 */
static inline __device__ unsigned step_across(unsigned segment, unsigned row_bytes,
                                              unsigned panel_bytes)
{
    constexpr unsigned SEGMENT_BYTES = SEGMENT_TERMS * 2;

    return SEGMENT_BYTES + (segment * SEGMENT_BYTES % row_bytes == 0 ? panel_bytes - row_bytes : 0);
}

/**
 * Computes this warpgroup's part of the product of the tile in `buffer` and W, and waits until it
 * is in `sum`. With `Adds`, the product is added to the sums.
 */
template <class T, bool IsDense, bool Adds = false>
static __device__ void multiply_tile(float *sum, const wgmma_pass &w, const char *buffer,
                                     const char *widened)
{
    const unsigned warpgroup = warp_number() / WARPGROUP_WARPS,
                   first_row = warpgroup * W_ROWS<IsDense>;
    // With only one tile, the warpgroups have had no time to drift apart. If they queue for the
    // Tensor Cores, the first can run its butterflies while the next one's product is made.
    const bool queues = w.turns == 1 && blockDim.x > WARPGROUP_THREADS;
    descriptor of_w(widened + first_row * W_ROW_BYTES, W_ROW_BYTES, w.w_panel_bytes);
    descriptor of_x(buffer, w.panel_row_bytes, w.panel_bytes);

    if (queues && warpgroup > 0)
        wait_in_queue(warpgroup);
    wgmma<T, !IsDense, Adds>(sum, IsDense ? of_x : of_w, IsDense ? of_w : of_x);
#pragma unroll
    for (unsigned segment = 1; segment < MOST_TERMS / SEGMENT_TERMS; segment++) {
        if (segment == w.segments)
            break;
        of_w.advance(step_across(segment, W_ROW_BYTES, w.w_panel_bytes));
        of_x.advance(IsDense ? step_across(segment, MOST_PANEL_ROW_BYTES, w.panel_bytes)
                             : SEGMENT_TERMS * w.panel_row_bytes);
        wgmma<T, !IsDense, true>(sum, IsDense ? of_x : of_w, IsDense ? of_w : of_x);
    }
    if (queues && (warpgroup + 1) * WARPGROUP_THREADS < blockDim.x)
        release_next(warpgroup + 1);
    wait_for_wgmmas(sum);
}

/**
 * Trades values between two lanes, so that the column bit which `lane_bit` stood for and the one
 * which bit `distance` of the index in `v` stood for change places. Then runs the stage of the
 * column bit that has come into the registers. With `RunsBoth`, it first runs the stage of the
 * column bit that leaves them.
 *
 * Of each pair of values, the lower lane keeps the first and the upper lane the second. Both lanes
 * run the same FMAs, with a `sign` of their own, and so need no instruction that chooses between
 * two values. For that, the upper lane holds what it keeps negated.
 */
template <bool RunsBoth> static __device__ void trade(float *v, int lane_bit, int distance)
{
    const bool is_upper = threadIdx.x & lane_bit;
    const float sign = is_upper ? -1 : 1;

#pragma unroll
    for (int i = 0; i < IN_THREAD; i++) {
        if (i & distance)
            continue;

        const float a = v[i], b = v[i + distance];
        const float kept = RunsBoth ? fmaf(sign, a, b) : is_upper ? -b : a;
        const float sent = RunsBoth ? fmaf(-sign, b, a) : is_upper ? a : b;
        const float got = __shfl_xor_sync(ALL_LANES, sent, lane_bit);

        v[i] = fmaf(sign, kept, got);
        v[i + distance] = fmaf(-sign, got, kept);
    }
}

/**
 * Scales the sums of one half, and runs the stages of the lowest `ColumnBits` column bits on them.
 * Lane t of every four starts with columns 2t and 2t + 1 of every 8, so bits 1 and 2 of the column
 * choose the lane. Two trades swap them with bits 3 and 4.
 */
template <int ColumnBits> static __device__ void transform_half(float *v, float scale)
{
#pragma unroll
    for (int i = 0; i < IN_THREAD; i += 2) { // The stage of bit 0 also scales.
        const float a = __fmul_rn(v[i], scale), b = v[i + 1];

        v[i] = fmaf(b, scale, a);
        v[i + 1] = fmaf(-b, scale, a);
    }
    trade<true>(v, 1, 2);
    trade<(ColumnBits > 4)>(v, 2, 4);
    stages_in_registers<held<IN_THREAD>>(v, 3, 2, ((1 << ColumnBits) - 1) >> INTERLEAVED);
}

template <bool IsDense>
static __device__ void deal_sums(product_share<IsDense> *mine, const float *sum)
{
#pragma unroll
    for (int i = 0; i < SUMS; i++) // Of every 4 sums, 2 are in each half.
        mine[i / 2 % 2].v[i / 4 * 2 + i % 2] = sum[i];
}

/** Turns the sums of one half into results. */
template <class T, bool IsDense> static __device__ void finish_half(product_share<IsDense> &mine)
{
    if (IsDense) // No stages remain, and the order of W's rows has given each lane whole packs.
        multiply<held<IN_THREAD>>(mine.v, mine.p.scale);
    else if (mine.w.column_bits == 7)
        transform_half<7>(mine.v, mine.p.scale);
    else if (mine.w.column_bits == 6)
        transform_half<6>(mine.v, mine.p.scale);
    else if (mine.w.column_bits == 5)
        transform_half<5>(mine.v, mine.p.scale);
    else
        transform_half<4>(mine.v, mine.p.scale);
#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS && mine.p.post.values != NULL; slot++)
        multiply_as<T, true>(&mine.v[slot * ROW_PACK], mine.p.post, mine.at(slot));
}

#endif
