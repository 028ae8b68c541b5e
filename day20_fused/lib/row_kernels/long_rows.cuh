/**
 * @file
 * The general kernel, which runs on any card and has every option but `keeps_inner`. A thread block
 * loads its tile into shared memory. There it multiplies by the request's small matrix, if there is
 * one, and runs the stages of the high index bits. Then its warps finish the tile chunk by chunk.
 */
#ifndef FWT_LONG_ROWS_CUH
#define FWT_LONG_ROWS_CUH

#include "../power_of_two_kernels/headroom.cuh"
#include "chunk.cuh"
#include "matrix.cuh"

/**
 * The amax of each long group of the tile, as the bits of a float. The table lies in shared memory,
 * just after the tile.
 */
static inline __device__ unsigned *amax_table(const row_pass &p)
{
    return &in_tile<unsigned>((p.width.value * p.height + 31) / 32 * 128);
}

template <class Share> static __device__ void get_share(Share &mine)
{
    const unsigned first = byte_of(mine.p, mine.first);

#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++)
        get_pack(first ^ byte_of(mine.p, slot << Share::SLOT_BIT),
                 (Share::ALIGNMENT == AT_THREADS ? mine.first : mine.index(slot)) < mine.t.size,
                 &mine.v[slot * ROW_PACK]);
}

/**
 * A long group takes two sweeps over the tile: one to find its amax, and one to quantise. This
 * function ends the first sweep. It writes a thread's results back to the tile, and merges their
 * `amax` into amax_table().
 */
template <class Share> static __device__ void put_back(const Share &mine, const float *amax)
{
    const row_pass &p = mine.p;

#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++) {
        const unsigned index = mine.index(slot);

        if (index >= mine.t.size)
            break;
        put_pack(byte_of(p, index), &mine.v[slot * ROW_PACK]);
        // Non-negative floats compare like their bit patterns, so an integer maximum works.
        if ((index & ((1u << p.scales.group_bits) - 1)) == 0)
            atomicMax(&amax_table(p)[divided(index, p.group_width)], __float_as_uint(amax[slot]));
    }
}

/** With `Quantizes` false, the kernel is compiled without the code that quantises. */
template <class T, row_kernel Kind, bool Quantizes = true>
static __global__ void __launch_bounds__(MAX_ROW_THREADS, 1)
    long_rows(const __grid_constant__ row_pass p)
{
    constexpr row_alignment ALIGNMENT = Kind == UNALIGNED_ROWS ? AT_ELEMENTS
                                        : Kind == ANY_ROWS     ? AT_PACKS
                                                               : AT_THREADS;
    constexpr bool IS_WIDE = Kind == WIDE_MATRIX, KNOWS_HEADROOM = ALIGNMENT != AT_THREADS;
    const row_tile t = tile_at(p, blockIdx.x);
    const unsigned shares = (t.size + CHUNK - 1) / CHUNK * 32;
    const unsigned sweeps = Quantizes && p.scales.are_groups_long ? 2 : 1;
    const bool is_narrow = IS_WIDE && has_narrow_tile<T>(p);
    const float scale = p.scale * (fills_with_mma<T>(p) ? MMA_DIVISOR : 1);
    unsigned stages = ((1u << p.n) - 1) & ~(fills_with_mma<T>(p) ? FILLING_STAGES : 0);

    for (unsigned i = threadIdx.x; sweeps == 2 && i * p.group_width.value < t.size; i += blockDim.x)
        amax_table(p)[i] = 0;
    wait_for_earlier_kernel();
    fill<T, ALIGNMENT != AT_ELEMENTS, IS_WIDE>(p, t, is_narrow);
    if (IS_WIDE || (Kind != LONG_ROWS && p.matrix != NULL))
        stages = multiply_by_matrix<T, IS_WIDE>(p, t, stages, is_narrow);
    stages = run_rounds(p, t, stages);
    // This leaves `stages` as it is, but shows the compiler that the stages of bits 0 to 2 always
    // remain, and that those of bits 6 and 7 are the only others that may.
    if (IS_WIDE)
        stages = (stages & (3 << STRIP_BITS)) | (ROW_PACK - 1);

    for (unsigned sweep = 0; sweep < sweeps; sweep++) {
        if (sweep > 0)
            __syncthreads();
        for (unsigned thread = threadIdx.x; thread < shares; thread += blockDim.x) {
            chunk_share<ALIGNMENT> mine(p, t, thread);
            float amax[ROW_SLOTS];

            get_share(mine);
            if (sweep == 0) {
                if constexpr (KNOWS_HEADROOM)
                    expand<IN_THREAD>(mine.v, p.knee[FROM]);
                run_stages(mine, stages);
                apply_scale(mine, scale);
                multiply_share<T>(mine, p.post);
                if constexpr (KNOWS_HEADROOM)
                    compress<IN_THREAD>(mine.v, p.knee[TO]);
            }
            if (!Quantizes || !is_quantized(p.format)) {
                store_floats(mine);
                continue;
            }
            if (sweep == 0) {
                find_amax(mine, p.scales.group_bits, amax);
            } else {
#pragma unroll
                for (int slot = 0; slot < ROW_SLOTS; slot++) {
                    const unsigned index = min(mine.index(slot), t.size - 1);

                    amax[slot] = __uint_as_float(amax_table(p)[divided(index, p.group_width)]);
                }
            }
            if (sweep + 1 < sweeps)
                put_back(mine, amax);
            else
                quantize(mine, amax);
        }
    }
}

#endif
