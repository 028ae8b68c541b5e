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
template <row_alignment Alignment> struct chunk_part {
    static constexpr bool ALIGNED = Alignment != AT_ELEMENTS, IS_AT_128 = Alignment == AT_128;

    const row_pass &p;
    const row_tile &t;
    unsigned first; /**< The tile index of its first element. */
    float v[IN_THREAD];

    /** `thread` counts through the tile, as if there were a thread for each part. */
    __device__ chunk_part(const row_pass &its_pass, const row_tile &its_tile, unsigned thread)
        : p(its_pass), t(its_tile),
          first((thread / 4 << HIGH_LANE_BIT) + (thread % 4 << LOW_LANE_BIT))
    {
    }

    __device__ unsigned index(int slot) const
    {
        return first + (slot << SLOT_BIT);
    }

    __device__ place at(int slot) const
    {
        place found = place_of(p, t, IS_AT_128 ? first : index(slot));

        found.further = IS_AT_128 ? slot << SLOT_BIT : 0;
        return found;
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

template <class T, class Part> static __device__ void multiply_part(Part &mine, const void *factors)
{
    if (factors == NULL)
        return;
#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++)
        multiply_by<T, Part::ALIGNED>(mine.pack_in(slot), mine.p, factors, mine.at(slot));
}

/** Those of that mask, which has bits of the index in a chunk. */
template <class Part> static __device__ void run_stages(Part &mine, unsigned stages)
{
    using H = held<IN_THREAD>;
    constexpr unsigned OF_SLOTS = (ROW_SLOTS - 1) * ROW_PACK;
    const unsigned in_pack = stages % ROW_PACK,
                   of_slots = (stages >> SLOT_BIT) % ROW_SLOTS * ROW_PACK;

    // Stages that are sure to run need no copies between registers to keep their paths in step.
    if (of_slots == OF_SLOTS)
        stages_in_registers<H>(mine.v, 0, 5, in_pack | OF_SLOTS);
    else
        stages_in_registers<H>(mine.v, 0, 5, in_pack | of_slots);
    stages_across_lanes<H>(mine.v, lane_bits_of(stages));
}

template <class T, class Part> static __device__ void apply_scale(Part &mine)
{
    const float scale = mine.p.scale * (starts_with_mma<T>(mine.p) ? MMA_DIVISOR : 1);

    // The compiler may fuse a plain product into the next stage's sum, which saves an instruction.
    // For target 75 it does that differently from kernel to kernel, so that the quantising kernels
    // would not see the very floats that the others store. __fmul_rn() is never fused.
#pragma unroll
    for (int i = 0; i < held<IN_THREAD>::HELD; i++)
        mine.v[i] = ARCH < 80 ? __fmul_rn(mine.v[i], scale) : mine.v[i] * scale;
}

/** For each pack, the largest magnitude among the 2^group_bits elements that it lies in. */
template <class Part> static __device__ void find_amax(Part &mine, int group_bits, float *amax)
{
    const unsigned bits = (1u << group_bits) - 1;

#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++) {
        const int count = mine.at(slot).count; // What is cut off does not count.

        amax[slot] = fabsf(mine.pack_in(slot)[0]);
#pragma unroll
        for (int i = 1; i < ROW_PACK; i++)
            amax[slot] =
                larger(amax[slot], Part::ALIGNED || i < count ? fabsf(mine.pack_in(slot)[i]) : 0);
        amax[slot] = count > 0 ? amax[slot] : 0;
    }
#pragma unroll
    for (int distance = 1; distance < ROW_SLOTS; distance *= 2) {
#pragma unroll
        for (int slot = 0; slot < ROW_SLOTS; slot++)
            if (((bits >> SLOT_BIT) & distance) && !(slot & distance))
                amax[slot] = amax[slot + distance] = larger(amax[slot], amax[slot + distance]);
    }
    if (group_bits >= HIGH_LANE_BIT) {
#pragma unroll
        for (int distance = 1; distance < 32; distance *= 2)
            if (distance < 4 || (lane_bits_of(bits) & distance))
                amax[0] = larger(amax[0], __shfl_xor_sync(0xffffffff, amax[0], distance));
        amax[1] = amax[2] = amax[3] = amax[0];
        return;
    }
#pragma unroll
    for (int distance = 1; distance < 4; distance *= 2) {
#pragma unroll
        for (int slot = 0; slot < ROW_SLOTS && (lane_bits_of(bits) & distance); slot++)
            amax[slot] = larger(amax[slot], __shfl_xor_sync(0xffffffff, amax[slot], distance));
    }
}

/** With `IsInWarp`, it is known that no group reaches past its warp. */
template <row_format Format, bool IsInWarp, class Part>
static __device__ void quantize_as(Part &mine, int group_bits, const float *amax)
{
    const row_pass &p = mine.p;
    group_scale s;

#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++) {
        const place at = mine.at(slot);
        const bool may_start_group = slot == 0 || group_bits < HIGH_LANE_BIT;

        if (may_start_group)
            s = scale_for<Format>(p, amax[slot]);
        store_quantized<Format, Part::ALIGNED>(p, mine.t, at, mine.pack_in(slot), s);
        if (!may_start_group || at.count <= 0 ||
            ((at.column + at.further) & ((1u << group_bits) - 1)) != 0)
            continue;
        if (IsInWarp || p.group_width == 0)
            store_scale<Format>(p, mine.t, at, at.column >> group_bits, at.further >> group_bits,
                                s);
        else if (mine.index(slot) == divided(mine.index(slot), p.group_reciprocal) * p.group_width)
            store_scale<Format>(p, mine.t, at, (at.column + at.further) / p.group, 0, s);
    }
}

template <class Part> static __device__ void quantize(Part &mine, const float *amax)
{
    switch (mine.p.format) {
    case ROW_FP8: return quantize_as<ROW_FP8, false>(mine, mine.p.group_bits, amax);
    case ROW_INT8: return quantize_as<ROW_INT8, false>(mine, mine.p.group_bits, amax);
    case ROW_INT4: return quantize_as<ROW_INT4, false>(mine, mine.p.group_bits, amax);
    default: return quantize_as<ROW_MXFP4, true>(mine, MXFP4_GROUP_BITS, amax);
    }
}

template <class Output, class Part> static __device__ void store_as(Part &mine)
{
#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++) {
        unsigned words[ROW_PACK * sizeof(Output) / sizeof(unsigned)];

        narrow<held<ROW_PACK, Output>>(words, mine.pack_in(slot));
        store_pack<8 * sizeof(Output), Part::ALIGNED>(mine.p, mine.t, mine.at(slot), words);
    }
}

template <class Part> static __device__ void store_floats(Part &mine)
{
    switch (mine.p.format) {
    case ROW_FLOAT16: return store_as<__half>(mine);
    case ROW_BFLOAT16: return store_as<__nv_bfloat16>(mine);
    default: return store_as<float>(mine);
    }
}

#endif
