/**
 * @file
 * The kernels for transform blocks and groups that fit a chunk. Each warp loads its chunk from
 * global memory straight into its registers, and needs no other warp.
 */
#ifndef FWT_SHORT_ROWS_CUH
#define FWT_SHORT_ROWS_CUH

#include "chunk.cuh"

/**
 * If `pre` has only 1 and -1 for this warp's chunk, flips the signs of the 16-bit packs, and
 * returns true. The packs stay in 16 bits, so they can still go through widen_pack_with_mma().
 */
template <class T, class Share>
static __device__ bool apply_as_signs(const Share &mine, stored_pack<T> *stored)
{
    uint4 factors[ROW_SLOTS];
    bool has_only_signs = true;

    if (mine.p.has_float_multipliers)
        return false;
#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++) {
        factors[slot] = load_factors<T, true>(mine.p.pre, mine.at(slot)).v[0];
        has_only_signs &= are_signs<T>(factors[slot]);
    }
    if (!__all_sync(ALL_LANES, has_only_signs))
        return false;
#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++)
        flip_signs(stored[slot].v[0], factors[slot]);
    return true;
}

/**
 * Loads a thread's packs, and applies `pre`, the stages and the scale. `KeepsInput` promises that
 * no thread writes the input.
 */
template <class T, bool KeepsInput = false, class Share>
static __device__ void transform_short(Share &mine)
{
    constexpr unsigned MMA_STAGES = mma_stages(Share::LOW_LANE_BIT);
    const row_pass &p = mine.p;
    const unsigned stages = (1u << p.n) - 1;
    stored_pack<T> stored[ROW_SLOTS];

    wait_for_earlier_kernel();
#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++) {
        place at = mine.at(slot);

        // Past the array's end, reading the tile's start again is cheaper than making zeros.
        if (KeepsInput && Share::ALIGNMENT == FLAT)
            at.across = at.count > 0 ? at.across : 0, at.count = ROW_PACK;
        stored[slot] = load_pack<T, true>(p, mine.t, at);
    }

    const bool needs_pre =
        p.pre.values != NULL && !(sizeof(T) == 2 && apply_as_signs<T>(mine, stored));
    if (WIDENS_WITH_MMA<T> && !needs_pre && stages >= MMA_STAGES) {
#pragma unroll
        for (int slot = 0; slot < ROW_SLOTS; slot++)
            widen_pack_with_mma<T>(&mine.v[slot * ROW_PACK], stored[slot]);
        // The OR changes no value. It shows the compiler that the stages of all bits below
        // LOW_LANE_BIT run, except for those that the MMA has run.
        scale_and_run_stages<T>(mine, p.scale * MMA_DIVISOR,
                                (stages | ((1 << Share::LOW_LANE_BIT) - 1)) & ~MMA_STAGES);
    } else {
#pragma unroll
        for (int slot = 0; slot < ROW_SLOTS; slot++)
            widen_pack<T>(&mine.v[slot * ROW_PACK], stored[slot]);
        if (needs_pre)
            multiply_share<T>(mine, p.pre);
        transform_plainly<T>(mine);
    }
}

template <class T>
static __global__ void __launch_bounds__(SHORT_ROW_THREADS, 8)
    odd_short_rows(const __grid_constant__ row_pass p)
{
    const row_tile t = tile_at(p, blockIdx.x);
    chunk_share<AT_PACKS> mine(p, t, threadIdx.x);

    transform_short<T>(mine);
    multiply_share<T>(mine, p.post);
    store_results(mine);
}

/** ::SHORT_ROWS for output that is not quantised. */
template <class T>
static __global__ void __launch_bounds__(SHORT_ROW_THREADS, 8)
    short_rows(const __grid_constant__ row_pass p)
{
    const row_tile t = flat_tile(p);
    chunk_share<FLAT> mine(p, t, threadIdx.x);

    transform_short<T>(mine);
    multiply_share<T>(mine, p.post);
    store_floats(mine);
}

/**
 * ::SHORT_ROWS for one quantised format, with no `post`. Quantised output is so small that the
 * instruction count, not the memory traffic, sets the time, so each format gets a kernel of its
 * own.
 */
template <class T, row_format Format>
static __global__ void __launch_bounds__(SHORT_ROW_THREADS, 8)
    short_rows_as(const __grid_constant__ row_pass p)
{
    const row_tile t = flat_tile(p);
    chunk_share<FLAT, BITS_OF<Format> == 4 ? CONSECUTIVE : INTERLEAVED> mine(p, t, threadIdx.x);
    const auto quantize_groups = [&](int group_bits) {
        float amax[ROW_SLOTS];

        find_amax(mine, group_bits, amax);
        quantize_as<Format>(mine, group_bits, amax);
    };

    prefetch_flat<T>(p);
    transform_short<T, true>(mine);
    // The usual size of a group gets a copy of the code, in which the compiler knows that size.
    if (IS_FP4<Format> || p.scales.group_bits == USUAL_GROUP_BITS<Format>)
        quantize_groups(USUAL_GROUP_BITS<Format>);
    else
        quantize_groups(p.scales.group_bits);
}

#endif
