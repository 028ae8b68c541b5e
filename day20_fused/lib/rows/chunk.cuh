/**
 * @file
 * The end of every row's way: a warp holds a chunk, runs the stages that are left, and stores it.
 *
 *     index in a chunk = | lane, high part: 3 bits | slot: 2 | lane, low part: 2 | in the pack: 3 |
 *
 * So four lanes have a vector of 128, which then takes only two stages of shuffles, and each of
 * their accesses still covers whole sectors.
 */
#ifndef FWT_ROWS_CHUNK_CUH
#define FWT_ROWS_CHUNK_CUH

#include "quantize.cuh"

enum { LOW_LANE_BIT = 3, SLOT_BIT = 5, HIGH_LANE_BIT = 7, IN_THREAD = ROW_SLOTS * ROW_PACK };

/** A thread's part of a chunk. */
struct chunk_part {
    unsigned first; /**< The tile index of its first element. */
    place places[ROW_SLOTS];
    float v[IN_THREAD];

    /** `thread` counts through the tile, as if there were a thread for each part. */
    __device__ chunk_part(const row_pass &p, const row_tile &t, unsigned thread)
        : first((thread / 4 << HIGH_LANE_BIT) + (thread % 4 << LOW_LANE_BIT))
    {
#pragma unroll
        for (int slot = 0; slot < ROW_SLOTS; slot++)
            places[slot] = place_of(p, t, index(slot));
    }

    __device__ unsigned index(int slot) const
    {
        return first + (slot << SLOT_BIT);
    }

    __device__ float *pack_in(int slot)
    {
        return &v[ROW_PACK * slot];
    }
};

/** Of a mask of a chunk's index bits, those that number the lanes. */
static inline __device__ unsigned lane_bits_of(unsigned bits)
{
    return ((bits >> LOW_LANE_BIT) % 4) | (bits >> HIGH_LANE_BIT << 2);
}

/** Runs the stages of that mask, and applies the scale and `post`. */
template <class T, bool Aligned>
static __device__ void complete_results(const row_pass &p, chunk_part &mine, unsigned stages)
{
    using H = held<IN_THREAD>;

    stages_in_registers<H>(mine.v, 0, 5, (stages % ROW_PACK) | ((stages >> SLOT_BIT) % ROW_SLOTS * ROW_PACK));
    stages_across_lanes<H>(mine.v, lane_bits_of(stages));
    multiply<H>(mine.v, p.scale);
    if (p.post != NULL) {
#pragma unroll
        for (int slot = 0; slot < ROW_SLOTS; slot++)
            multiply_by<T, Aligned>(mine.pack_in(slot), p, p.post, mine.places[slot]);
    }
}

/** For each pack, the largest magnitude among the 2^group_bits elements that it lies in. */
template <bool Aligned> static __device__ void find_amax(const row_pass &p, chunk_part &mine, float *amax)
{
    const unsigned bits = (1u << p.group_bits) - 1;

#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++) {
        const int count = mine.places[slot].count; // What is cut off does not count.

        amax[slot] = 0;
#pragma unroll
        for (int i = 0; i < ROW_PACK; i++)
            amax[slot] = larger(amax[slot], Aligned || i < count ? fabsf(mine.pack_in(slot)[i]) : 0);
        amax[slot] = count > 0 ? amax[slot] : 0;
    }
#pragma unroll
    for (int distance = 1; distance < ROW_SLOTS; distance *= 2) {
#pragma unroll
        for (int slot = 0; slot < ROW_SLOTS; slot++)
            if ((bits >> SLOT_BIT) & distance)
                amax[slot] = larger(amax[slot], amax[slot ^ distance]);
    }
#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++) {
        if (slot > 0 && p.group_bits >= HIGH_LANE_BIT) {
            amax[slot] = amax[0];
            continue;
        }
#pragma unroll
        for (int distance = 1; distance < (slot == 0 ? 32 : 4); distance *= 2)
            if (lane_bits_of(bits) & distance)
                amax[slot] = larger(amax[slot], __shfl_xor_sync(0xffffffff, amax[slot], distance));
    }
}

template <row_format Format, bool Aligned>
static __device__ void quantize_as(const row_pass &p, const row_tile &t, chunk_part &mine, const float *amax)
{
    group_scale s;

#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++) {
        const place at = mine.places[slot];
        const bool may_start_group = slot == 0 || p.group_bits < HIGH_LANE_BIT;

        if (may_start_group)
            s = scale_for<Format>(p, amax[slot]);
        store_quantized<Format, Aligned>(p, t, at, mine.pack_in(slot), s);
        if (!may_start_group || at.count <= 0 || (at.column & ((1u << p.group_bits) - 1)) != 0)
            continue;
        if (Format == ROW_MXFP4 || p.group_width == 0)
            store_scale<Format>(p, t, at, at.column >> p.group_bits, s);
        else if (mine.index(slot) == divided(mine.index(slot), p.group_reciprocal) * p.group_width)
            store_scale<Format>(p, t, at, at.column / p.group, s);
    }
}

template <bool Aligned>
static __device__ void quantize(const row_pass &p, const row_tile &t, chunk_part &mine, const float *amax)
{
    switch (p.format) {
    case ROW_FP8: return quantize_as<ROW_FP8, Aligned>(p, t, mine, amax);
    case ROW_INT8: return quantize_as<ROW_INT8, Aligned>(p, t, mine, amax);
    case ROW_INT4: return quantize_as<ROW_INT4, Aligned>(p, t, mine, amax);
    default: return quantize_as<ROW_MXFP4, Aligned>(p, t, mine, amax);
    }
}

template <class Output, bool Aligned>
static __device__ void store_as(const row_pass &p, const row_tile &t, chunk_part &mine)
{
#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++) {
        unsigned words[ROW_PACK * sizeof(Output) / sizeof(unsigned)];

        narrow<held<ROW_PACK, Output>>(words, mine.pack_in(slot));
        store_pack<8 * sizeof(Output), Aligned>(p, t, mine.places[slot], words);
    }
}

template <bool Aligned> static __device__ void store_floats(const row_pass &p, const row_tile &t, chunk_part &mine)
{
    switch (p.format) {
    case ROW_FLOAT16: return store_as<__half, Aligned>(p, t, mine);
    case ROW_BFLOAT16: return store_as<__nv_bfloat16, Aligned>(p, t, mine);
    default: return store_as<float, Aligned>(p, t, mine);
    }
}

#endif
