/**
 * @file
 * The last step of every row kernel: threads hold results in their registers, and store them,
 * quantised or not.
 *
 * Each thread has 4 *slots*, and each slot holds a pack of 8 consecutive elements. Kernels differ
 * in which packs those are. So the functions here take a `Share`: any struct with these members.
 *
 * | Member | Is |
 * |---|---|
 * | `p`, `t`, `v` | the pass, the tile, and the 32 values, slot after slot |
 * | `at(slot)` | the ::place of a slot's pack |
 * | `spread_of(bits)` | the ::spread of a mask over an element's column |
 * | `ALIGNMENT` | the ::row_alignment that the kernel may assume |
 * | `SLOT_BIT` | the lower of the two bits of an element's column that choose the slot |
 */
#ifndef FWT_ROWS_RESULTS_CUH
#define FWT_ROWS_RESULTS_CUH

#include "quantize.cuh"

constexpr unsigned ALL_SLOTS = ROW_SLOTS - 1;

/**
 * The values of `SLOT_BIT`. Either a thread's packs follow each other, or four neighbouring lanes
 * hold four neighbouring packs in each slot.
 */
enum { CONSECUTIVE = 3, INTERLEAVED = 5 };

/**
 * A mask over the bits of a column, split by where the warp holds them: the bits of the slot's
 * number, and the bits of the lane's number, that stand for bits of the mask.
 */
struct spread {
    unsigned slots, lanes;
};

template <class Share> constexpr bool IS_ALIGNED = Share::ALIGNMENT != AT_ELEMENTS;

template <class T, class Share>
static __device__ void multiply_share(Share &mine, const row_factors &factors)
{
    if (factors.values == NULL)
        return;
#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++)
        multiply_by<T, IS_ALIGNED<Share>>(&mine.v[slot * ROW_PACK], mine.p, factors, mine.at(slot));
}

/**
 * Stores a pack of floats together with the neighbouring lane's, which follows or precedes it. A
 * store moves 16 bytes, so by itself a lane would write each 32-byte sector in two halves, and L2
 * would get twice the requests. After the lanes have traded half a pack, they write whole sectors.
 */
static inline __device__ void store_with_neighbour(const row_pass &p, const row_tile &t, place at,
                                                   const unsigned *words)
{
    constexpr int HALF = ROW_PACK / 2;
    const bool is_second = threadIdx.x % 2;
    unsigned first[HALF], second[HALF];

#pragma unroll
    for (int i = 0; i < HALF; i++) {
        const unsigned got = __shfl_xor_sync(ALL_LANES, is_second ? words[i] : words[HALF + i], 1);

        first[i] = is_second ? got : words[i];
        second[i] = is_second ? words[HALF + i] : got;
    }
    at.across -= is_second ? HALF : 0;
    store_pack<32, true, HALF>(p, t, at, first);
    at.further += ROW_PACK;
    store_pack<32, true, HALF>(p, t, at, second);
}

/** Stores a thread's values, which have `Bits` bits each and lie in `words`. */
template <int Bits, class Share>
static __device__ void store_share(const Share &mine, const unsigned *words)
{
    constexpr int IN_PACK = Bits * ROW_PACK / 32;

    if constexpr (Share::SLOT_BIT == CONSECUTIVE) {
        store_pack<Bits, true, IN_THREAD>(mine.p, mine.t, mine.at(0), words);
    } else if constexpr (Bits == 32 && Share::ALIGNMENT <= AT_THREADS) {
#pragma unroll
        for (int slot = 0; slot < ROW_SLOTS; slot++)
            store_with_neighbour(mine.p, mine.t, mine.at(slot), &words[slot * IN_PACK]);
    } else {
#pragma unroll
        for (int slot = 0; slot < ROW_SLOTS; slot++)
            store_pack<Bits, IS_ALIGNED<Share>>(mine.p, mine.t, mine.at(slot),
                                                &words[slot * IN_PACK]);
    }
}

template <class Output, class Share> static __device__ void store_as(const Share &mine)
{
    unsigned words[IN_THREAD * sizeof(Output) / sizeof(unsigned)];

    narrow<held<IN_THREAD, Output>>(words, mine.v);
    store_share<8 * sizeof(Output)>(mine, words);
}

template <class Share> static __device__ void store_floats(const Share &mine)
{
    switch (mine.p.format) {
    case ROW_FLOAT16: return store_as<__half>(mine);
    case ROW_BFLOAT16: return store_as<__nv_bfloat16>(mine);
    default: return store_as<float>(mine);
    }
}

/** The largest magnitude among the first `count` values of a pack. `v[0]` always counts. */
static inline __device__ float largest_in(const float *v, int count = ROW_PACK)
{
    float largest = fabsf(v[0]);

#pragma unroll
    for (int i = 1; i < ROW_PACK; i++)
        largest = larger(largest, i < count ? fabsf(v[i]) : 0);
    return largest;
}

/**
 * For every `Step`-th slot, gives each lane the largest `amax` of the lanes whose numbers differ
 * only in the mask `lanes`. The slots in between get a copy from the `Step`-th slot before them.
 */
template <int Step> static __device__ void share_amax(float *amax, unsigned lanes)
{
#if __CUDA_ARCH__ >= 800
    // Non-negative floats compare like their bit patterns, so an integer maximum works.
#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS && lanes == 31; slot += Step)
        amax[slot] = __uint_as_float(__reduce_max_sync(ALL_LANES, __float_as_uint(amax[slot])));
    lanes = lanes == 31 ? 0 : lanes;
#endif
#pragma unroll
    for (int distance = 1; distance < 32 && distance <= lanes; distance *= 2) {
#pragma unroll
        for (int slot = 0; slot < ROW_SLOTS && (lanes & distance); slot += Step)
            amax[slot] = larger(amax[slot], __shfl_xor_sync(ALL_LANES, amax[slot], distance));
    }
#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++)
        amax[slot] = amax[slot / Step * Step];
}

/**
 * Sets `amax[slot]` to the largest magnitude among the aligned 2^group_bits elements that include
 * the slot's pack. All of the warp's lanes must call it.
 */
template <class Share>
static __device__ void find_amax(const Share &mine, int group_bits, float *amax)
{
    const spread group = mine.spread_of((1u << group_bits) - 1);

#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++) {
        const int count = mine.at(slot).count; // Padding is not stored, so it must not set amax.

        amax[slot] = largest_in(&mine.v[slot * ROW_PACK], IS_ALIGNED<Share> ? ROW_PACK : count);
        amax[slot] = Share::ALIGNMENT == FLAT || count > 0 ? amax[slot] : 0;
    }
    if (group.slots == 0)
        return share_amax<1>(amax, group.lanes);
    amax[0] = larger(amax[0], amax[1]);
    amax[2] = larger(amax[2], amax[3]);
    if (group.slots == 1)
        return share_amax<2>(amax, group.lanes);
    amax[0] = larger(amax[0], amax[2]);
    share_amax<ROW_SLOTS>(amax, group.lanes);
}

/**
 * Ends the first of NVFP4's two passes, which only finds the scale for the tensor. Groups with an
 * infinity or a NaN have no say in that scale.
 */
template <class Share>
static __device__ void find_tensor_scale(const Share &mine, const float *amax)
{
    float largest[ROW_SLOTS] = {};

#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++)
        *largest = mine.at(slot).count > 0 && amax[slot] <= FLT_MAX ? fmaxf(*largest, amax[slot])
                                                                    : *largest;
    share_amax<ROW_SLOTS>(largest, 31);
    if (threadIdx.x % 32 == 0)
        raise_tensor_scale(mine.p.scales.of_tensor, *largest);
}

template <row_format Format>
static __device__ void store_scale(const row_pass &p, size_t row, unsigned group, group_scale s)
{
    using stored = std::conditional_t<IS_FP4<Format>, unsigned char, unsigned>;

    ((stored *)p.scales.values)[place_of_scale(p, row, group)] = s.stored;
}

/**
 * Finds each slot's scale from its amax. The slot in which a group starts also stores the scale.
 */
template <row_format Format, class Share>
static __device__ void settle_scales(const Share &mine, int group_bits, const float *amax,
                                     group_scale *s)
{
    const row_scales &scales = mine.p.scales;
    const unsigned slots_of_group = mine.spread_of((1u << group_bits) - 1).slots;
    const float of_tensor = Format == ROW_NVFP4 ? *scales.of_tensor : 1;

#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++) {
        const place at = mine.at(slot);
        const unsigned column = at.column + at.further;
        const unsigned group =
            IS_FP4<Format> ? column >> group_bits : divided(column, scales.group);
        const unsigned start = IS_FP4<Format> ? group << group_bits : group * scales.group.value;

        if (slot & slots_of_group) { // The slot before is in the same group.
            s[slot] = s[max(slot - 1, 0)];
            continue;
        }
        s[slot] = Format == ROW_MXFP4   ? mxfp4_scale(scales, amax[slot])
                  : Format == ROW_NVFP4 ? nvfp4_scale(of_tensor, amax[slot])
                                        : float_scale<Format>(scales, amax[slot]);
        // With consecutive packs, each slot that gets here starts a group of FP4, so the compiler
        // can drop the comparison.
        if (at.count > 0 && (column == start || (IS_FP4<Format> && Share::SLOT_BIT == CONSECUTIVE)))
            store_scale<Format>(mine.p, mine.t.row + at.down, group, s[slot]);
    }
}

/** Stores a thread's packs, each divided by the scale `s[slot]`. */
template <row_format Format, class Share>
static __device__ void store_quantized(const Share &mine, const group_scale *s)
{
    constexpr int BITS = BITS_OF<Format>, IN_PACK = BITS * ROW_PACK / 32;
    unsigned words[ROW_SLOTS * IN_PACK];

    if ((Format == ROW_INT8 || Format == ROW_INT4) && mine.p.scales.clip < 1) {
#pragma unroll
        for (int slot = 0; slot < ROW_SLOTS; slot++)
            quantize_pack<Format, true>(&words[slot * IN_PACK], &mine.v[slot * ROW_PACK], s[slot]);
    } else {
#pragma unroll
        for (int slot = 0; slot < ROW_SLOTS; slot++)
            quantize_pack<Format, false>(&words[slot * IN_PACK], &mine.v[slot * ROW_PACK], s[slot]);
    }
    store_share<BITS>(mine, words);
}

/** Quantises and stores a thread's packs, with their scales. */
template <row_format Format, class Share>
static __device__ void quantize_as(const Share &mine, int group_bits, const float *amax)
{
    group_scale s[ROW_SLOTS];

    if (Format == ROW_NVFP4 && mine.p.scales.finds_of_tensor)
        return find_tensor_scale(mine, amax);
    settle_scales<Format>(mine, group_bits, amax, s);
    store_quantized<Format>(mine, s);
}

template <class Share> static __device__ void quantize(const Share &mine, const float *amax)
{
    const int group_bits = mine.p.scales.group_bits;

    switch (mine.p.format) {
    case ROW_FP8: return quantize_as<ROW_FP8>(mine, group_bits, amax);
    case ROW_INT8: return quantize_as<ROW_INT8>(mine, group_bits, amax);
    case ROW_INT4: return quantize_as<ROW_INT4>(mine, group_bits, amax);
    case ROW_MXFP4: return quantize_as<ROW_MXFP4>(mine, MXFP4_GROUP_BITS, amax);
    default: return quantize_as<ROW_NVFP4>(mine, NVFP4_GROUP_BITS, amax);
    }
}

/** Stores a thread's results in any format, if no group is long. */
template <class Share> static __device__ void store_results(const Share &mine)
{
    float amax[ROW_SLOTS];

    if (!is_quantized(mine.p.format))
        return store_floats(mine);
    find_amax(mine, mine.p.scales.group_bits, amax);
    quantize(mine, amax);
}

#endif
