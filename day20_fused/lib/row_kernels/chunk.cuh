/**
 * @file
 * A warp holds a chunk (1024 consecutive elements of a tile) in registers, and runs butterfly
 * stages on it. The chunk is dealt to the threads in one of two ways:
 *
 * | Bits of the index | 9 to 7   | 6 and 5  | 4 and 3  | 2 to 0          |
 * |-------------------|----------|----------|----------|-----------------|
 * | *interleaved*     | lane / 4 | slot     | lane % 4 | within the pack |
 * | *consecutive*     | lane / 4 | lane % 4 | slot     | within the pack |
 *
 * Either way four neighbouring lanes hold 128 consecutive elements, and a transform of length 128
 * needs shuffles for only two of its stages. Interleaved, these lanes access 32 consecutive
 * elements at a time, enough for whole 32-byte sectors of any type of 8 bits or more. Consecutive
 * packs suit 4 bits: a thread's results fill one store, and a group of 16 or 32 needs no other
 * lane.
 */
#ifndef FWT_ROWS_CHUNK_CUH
#define FWT_ROWS_CHUNK_CUH

#include "results.cuh"

constexpr int HIGH_LANE_BIT = 7;

/** The four packs of a chunk that one thread holds in its registers: a `Share` of results.cuh. */
template <row_alignment Alignment, int SlotBit = INTERLEAVED> struct chunk_share {
    static constexpr row_alignment ALIGNMENT = Alignment;
    static constexpr int SLOT_BIT = SlotBit, LOW_LANE_BIT = SlotBit == INTERLEAVED ? 3 : 5;

    const row_pass &p;
    const row_tile &t;
    unsigned first; /**< The tile index of the first element in slot 0. */
    float v[IN_THREAD];

    /**
     * `thread` is 32 * (the chunk's number in the tile) + the lane. It exceeds `threadIdx.x` when a
     * warp handles several chunks in turn.
     */
    __device__ chunk_share(const row_pass &its_pass, const row_tile &its_tile, unsigned thread)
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
        const unsigned column = t.column + first;

        if (Alignment == FLAT)
            return {0, first, column, (int)(p.length - column), slot << SLOT_BIT};

        place found = place_of(p, t, Alignment == AT_THREADS ? first : index(slot));
        found.further = Alignment == AT_THREADS ? slot << SLOT_BIT : 0;
        return found;
    }

    static __device__ spread spread_of(unsigned bits)
    {
        return {(bits >> SLOT_BIT) % ROW_SLOTS,
                ((bits >> LOW_LANE_BIT) % 4) | (bits >> HIGH_LANE_BIT << 2)};
    }
};

/** Runs the butterfly stage of each index bit that is set in `stages`, within the warp's chunk. */
template <class Share> static __device__ void run_stages(Share &mine, unsigned stages)
{
    using H = held<IN_THREAD>;
    const spread outside_pack = mine.spread_of(stages);
    const unsigned in_pack = stages % ROW_PACK;

    // Both branches compute the same, but in the first the compiler knows that the stages of the
    // slot bits run. A stage that may be skipped costs extra moves, since the values must end up in
    // the same registers whether it runs or not.
    if (outside_pack.slots == ALL_SLOTS)
        stages_in_registers<H>(mine.v, 0, 5, in_pack | ALL_SLOTS * ROW_PACK);
    else
        stages_in_registers<H>(mine.v, 0, 5, in_pack | outside_pack.slots * ROW_PACK);
    stages_across_lanes<H>(mine.v, outside_pack.lanes);
}

template <class Share> static __device__ void apply_scale(Share &mine, float scale)
{
    // The compiler may fuse a plain product with the next stage's addition into an FMA, which saves
    // an instruction. For sm_75 it does so differently from kernel to kernel, so the quantising
    // kernels would not quantise exactly the floats that the other kernels store. __fmul_rn() is
    // never fused.
#pragma unroll
    for (int i = 0; i < IN_THREAD; i++)
        mine.v[i] = ARCH < 80 ? __fmul_rn(mine.v[i], scale) : mine.v[i] * scale;
}

/** Scales the values of an input of type `T`, and runs `stages` on them. */
template <class T, class Share>
static __device__ void scale_and_run_stages(Share &mine, float scale, unsigned stages)
{
    // bfloat16 has all of float32's range, so its sums could overflow before they are scaled.
    constexpr bool IS_SCALED_FIRST = std::is_same_v<T, __nv_bfloat16>;

    if (IS_SCALED_FIRST)
        apply_scale(mine, scale);
    run_stages(mine, stages);
    if (!IS_SCALED_FIRST)
        apply_scale(mine, scale);
}

/** Runs all stages of the pass, with no help from an MMA. */
template <class T, class Share> static __device__ void transform_plainly(Share &mine)
{
    const unsigned stages = (1u << mine.p.n) - 1;

    // The masks change no value. They show the compiler that the stages of bits 0 to 2 always run
    // in the first branch, and that only those of bits 0 and 1 can run in the second.
    if (stages >= ROW_PACK - 1)
        scale_and_run_stages<T>(mine, mine.p.scale, stages | (ROW_PACK - 1));
    else
        scale_and_run_stages<T>(mine, mine.p.scale, stages % 4);
}

#endif
