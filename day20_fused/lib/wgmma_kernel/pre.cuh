/**
 * @file
 * Multiplies a tile by `pre` where it lies in shared memory, before `wgmma` reads it.
 */
#ifndef FWT_PRE_CUH
#define FWT_PRE_CUH

#include "product.cuh"

constexpr float LARGEST_HALF = 65504, LEAST_NORMAL_HALF = 0x1p-14f;

/** The most packs of a tile for each thread: a tile has no more elements than its product has. */
constexpr int PACKS_IN_THREAD = SUMS / ROW_PACK;

/** A pack of the buffer, as a place in the input. */
struct buffer_place {
    /**
     * The pack's first element among the tile's, counted in the input's order with no gaps. Padding
     * gets a place in its own transform block, so that it never meets another block's factors.
     */
    unsigned index;
    bool is_padding;
};

static inline __device__ buffer_place place_of_pack(const wgmma_pass &w, unsigned number)
{
    const unsigned panel = divided(number, w.packs_in_panel);
    const unsigned byte =
        swizzled(number * sizeof(uint4), w.panel_row_bytes) - panel * w.panel_bytes;
    const unsigned row = byte >> (__ffs(w.panel_row_bytes) - 1);
    const unsigned column = panel * w.panel_step + (byte & (w.panel_row_bytes - 1)) / 2;

    return {min(row, w.last_row) * w.row_step + min(column, w.last_column),
            row > w.last_row || column > w.last_column};
}

/**
 * Multiplies a pack by its factors, and rounds the products to `T`. Returns false if `T` is float16
 * and a product overflows, or even the largest is subnormal and so may have lost bits.
 */
template <class T> static __device__ bool multiply_in_16_bits(uint4 &values, const uint4 &factors)
{
    using two = std::conditional_t<std::is_same_v<T, __half>, __half2, __nv_bfloat162>;
    const bool are_zeros = ((values.x | values.y | values.z | values.w) & ~BOTH_SIGN_BITS) == 0;
    two *products = (two *)&values, largest = {};

#pragma unroll
    for (int i = 0; i < ROW_PACK / 2; i++) {
        products[i] = __hmul2(products[i], ((const two *)&factors)[i]);
        largest = __hmax2(largest, __habs2(products[i]));
    }

    const float of_all = __hmax(largest.x, largest.y);
    return !std::is_same_v<T, __half> || (of_all >= LEAST_NORMAL_HALF && of_all <= LARGEST_HALF) ||
           are_zeros || are_signs<T>(factors);
}

/**
 * Waits for TMA to deliver the tile, and multiplies it by `pre`. Returns false if `T` cannot hold
 * the products. All threads of the block must call it, and each takes up to `Packs` packs.
 */
template <class T, int Packs>
static __device__ bool apply_pre(const row_pass &p, const wgmma_pass &w, const row_tile &t,
                                 uint4 *buffer, mbarrier &full, unsigned parity)
{
    const unsigned packs = w.tile_bytes / sizeof(uint4);
    uint4 factors[Packs], values[Packs];
    bool is_in_range = true;

    // The factors are on their way while the thread waits for the tile.
#pragma unroll
    for (unsigned i = 0, number = threadIdx.x; i < Packs; i++, number += blockDim.x)
        factors[i] =
            load_factors<T, true>(p.pre, {0, 0, t.column + place_of_pack(w, number).index}).v[0];
    full.wait(parity);
#pragma unroll
    for (unsigned i = 0, number = threadIdx.x; i < Packs; i++, number += blockDim.x)
        values[i] = number < packs ? buffer[number] : uint4{};
#pragma unroll
    for (unsigned i = 0, number = threadIdx.x; i < Packs; i++, number += blockDim.x) {
        is_in_range &= multiply_in_16_bits<T>(values[i], factors[i]);
        if (number < packs)
            buffer[number] = values[i];
    }
    fence_proxy_async();
    if constexpr (std::is_same_v<T, __half>) // The vote tells the compiler that no warp diverges.
        is_in_range = __all_sync(ALL_LANES, __syncthreads_and(is_in_range));
    else
        __syncthreads();
    return is_in_range;
}

/**
 * Takes the place of multiply_tile() when apply_pre() has failed. A product of two float16 values
 * lies between 2^-48 and 2^32. So the products are cut into three ranges of magnitude, and each
 * range is brought into float16's by a power of two, and multiplied by W in its turn.
 */
template <bool IsDense>
static __device__ void multiply_range_by_range(float *sum, const row_pass &p, const wgmma_pass &w,
                                               const row_tile &t, char *buffer, const char *widened)
{
#pragma unroll
    for (int i = 0; i < SUMS; i++)
        sum[i] = 0;
#pragma unroll 1
    for (int range = 0; range < 3; range++) {
        const float factor = range == 0 ? 0x1p29f : range == 1 ? 1 : 0x1p-17f;
        const float next_factor = range == 1 ? 0x1p-17f : 1;

        __syncthreads(); // No warpgroup still reads the previous range.
        for (unsigned number = threadIdx.x; number < w.tile_bytes / sizeof(uint4);
             number += blockDim.x) {
            uint4 &pack = ((uint4 *)buffer)[number];
            const auto [index, is_padding] = place_of_pack(w, number);
            float v[ROW_PACK];

            if (is_padding || index >= t.size)
                continue;
            // apply_pre() has overwritten TMA's copy, so the pack comes from the input again.
            widen_pack<__half>(
                v, load_pack<__half, true>(
                       p, t, {0, index / w.block * w.input_step + index % w.block, 0, ROW_PACK}));
            multiply_as<__half, true>(v, p.pre, {0, 0, t.column + index});
#pragma unroll
            for (int j = 0; j < ROW_PACK; j++) {
                const int its_range =
                    (fabsf(v[j]) >= LEAST_NORMAL_HALF) + (fabsf(v[j]) > LARGEST_HALF);

                v[j] = its_range == range ? v[j] * factor : 0;
            }
            narrow<held<ROW_PACK, __half>>(&pack, v);
        }
        fence_proxy_async();
        __syncthreads();
        pin_registers(sum);
        multiply_tile<__half, IsDense, true>(sum, w, buffer, widened);
        multiply<held<SUMS>>(sum, next_factor / factor);
    }
}

#endif
