/**
 * @file
 * The last step of every row kernel: a warp holds a chunk (1024 consecutive elements of a tile) in
 * registers, runs the butterfly stages that remain, and stores the results, quantised or not.
 *
 * Each thread has 4 *slots*, and each slot holds a pack of 8 consecutive elements:
 *
 *     index in a chunk = | lane, high part: 3 bits | slot: 2 | lane, low part: 2 | in the pack: 3 |
 *
 * So four neighbouring lanes hold 128 consecutive elements, and a transform of length 128 needs
 * shuffles for only two of its stages. In each slot these four lanes access 32 consecutive
 * elements, enough for whole 32-byte sectors of any type of 8 bits or more.
 */
#ifndef FWT_ROWS_CHUNK_CUH
#define FWT_ROWS_CHUNK_CUH

#include "quantize.cuh"

enum { LOW_LANE_BIT = 3, SLOT_BIT = 5, HIGH_LANE_BIT = 7, IN_THREAD = ROW_SLOTS * ROW_PACK };

/**
 * The four packs of a chunk that one thread holds in its registers. It has nothing to do with the
 * parts of a transform block.
 */
template <row_alignment Alignment> struct chunk_part {
    static constexpr bool ALIGNED = Alignment != AT_ELEMENTS, IS_AT_128 = Alignment == AT_128;

    const row_pass &p;
    const row_tile &t;
    unsigned first; /**< The tile index of the first element in slot 0. */
    float v[IN_THREAD];

    /**
     * `thread` is 32 * (the chunk's number in the tile) + the lane. It exceeds `threadIdx.x` when a
     * warp handles several chunks in turn.
     */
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

/** Takes a mask over the index in a chunk, and returns its five lane bits as a mask over lanes. */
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

/** Runs the butterfly stage of each bit of the index in a chunk that is set in `stages`. */
template <class Part> static __device__ void run_stages(Part &mine, unsigned stages)
{
    using H = held<IN_THREAD>;
    constexpr unsigned OF_SLOTS = (ROW_SLOTS - 1) * ROW_PACK;
    const unsigned in_pack = stages % ROW_PACK,
                   of_slots = (stages >> SLOT_BIT) % ROW_SLOTS * ROW_PACK;

    // Both branches compute the same, but in the first the compiler knows that the stages of the
    // slot bits run. A stage that may be skipped costs extra moves, since the values must end up in
    // the same registers whether it runs or not.
    if (of_slots == OF_SLOTS)
        stages_in_registers<H>(mine.v, 0, 5, in_pack | OF_SLOTS);
    else
        stages_in_registers<H>(mine.v, 0, 5, in_pack | of_slots);
    stages_across_lanes<H>(mine.v, lane_bits_of(stages));
}

template <class T, class Part> static __device__ void apply_scale(Part &mine)
{
    const float scale = mine.p.scale * (starts_with_mma<T>(mine.p) ? MMA_DIVISOR : 1);

    // The compiler may fuse a plain product with the next stage's addition into an FMA, which saves
    // an instruction. For sm_75 it does so differently from kernel to kernel, so the quantising
    // kernels would not quantise exactly the floats that the other kernels store. __fmul_rn() is
    // never fused.
#pragma unroll
    for (int i = 0; i < held<IN_THREAD>::HELD; i++)
        mine.v[i] = ARCH < 80 ? __fmul_rn(mine.v[i], scale) : mine.v[i] * scale;
}

/**
 * Sets `amax[slot]` to the largest magnitude among the aligned 2^group_bits elements that include
 * the slot's pack.
 */
template <class Part> static __device__ void find_amax(Part &mine, int group_bits, float *amax)
{
    const unsigned bits = (1u << group_bits) - 1;

#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++) {
        const int count = mine.at(slot).count; // Padding is not stored, so it must not set amax.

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

/**
 * Quantises and stores a thread's packs, and the scale of each group that starts in one of them.
 * With `IsInWarp`, the kernel is compiled without the code for groups that span several chunks.
 */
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
