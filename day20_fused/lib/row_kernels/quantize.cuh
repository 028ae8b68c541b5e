/**
 * @file
 * Quantisation: computes a group's scale from its largest magnitude (its amax), and converts a pack
 * of floats to 8 or 4 bits per element.
 *
 * A value is rounded to an integer by adding 1.5 * 2^23. A float of that size has no fraction, so
 * the addition rounds to the nearest with ties to even, and the integer is left in the sum's low
 * bits.
 */
#ifndef FWT_ROWS_QUANTIZE_CUH
#define FWT_ROWS_QUANTIZE_CUH

#include "packs.cuh"

#include <cuda_fp8.h>
#include <float.h>

constexpr int MXFP4_GROUP_BITS = 5;
constexpr float ROUNDER = 0x1.8p23f;
constexpr unsigned ROUNDER_BITS = 0x4b400000, EXPONENT_BITS = 0x7f800000, FRACTION_WIDTH = 23;

/** The larger of two magnitudes. Unlike `fmaxf`, it keeps a NaN. */
static inline __device__ float larger(float a, float b)
{
    if constexpr (ARCH >= 80)
        asm("max.NaN.f32 %0, %1, %2;" : "=f"(a) : "f"(a), "f"(b));
    else // Non-negative floats compare like their bit patterns, in which NaN is the largest.
        a = __uint_as_float(max(__float_as_uint(a), __float_as_uint(b)));
    return a;
}

struct group_scale {
    float scale;      /**< NaN if the group holds an infinity or a NaN. */
    float reciprocal; /**< 1 / scale, or 0 if the whole group is to be stored as zeros. */
};

template <row_format Format> static __device__ group_scale scale_for(const row_pass &p, float amax)
{
    if (!(amax <= FLT_MAX))
        return {__uint_as_float(0x7fc00000), 0};
    if constexpr (Format == ROW_MXFP4) {
        // An MXFP4 scale is only an exponent (E8M0), which `scale` carries in its exponent field. A
        // field of 0 reads as 0.0f, but stands for 2^-127.
        const int exponent = max((int)(__float_as_uint(amax) >> FRACTION_WIDTH) - 2, 0);

        return {__uint_as_float(exponent << FRACTION_WIDTH),
                __uint_as_float((254 - exponent) << FRACTION_WIDTH)};
    } else {
        float scale = Format == ROW_FP8 ? __fdiv_rn(fmaxf(amax, 1e-4f), 448)
                                        : __fdiv_rn(amax, Format == ROW_INT8 ? 127 : 7) * p.clip;

        if (Format == ROW_FP8 && p.has_power_of_two_scales)
            scale = __uint_as_float((__float_as_uint(scale) + (1 << FRACTION_WIDTH) - 1) &
                                    EXPONENT_BITS);
        return scale >= FLT_MIN ? group_scale{scale, __fdividef(1, scale)} : group_scale{0, 0};
    }
}

/**
 * Returns v / scale. The product with the reciprocal alone can be slightly off, so a quotient that
 * is exactly halfway between two quantised values could round the wrong way. One step of Newton's
 * method corrects the product.
 */
static inline __device__ float quotient(float v, group_scale s)
{
    const float guess = v * s.reciprocal;

    return fmaf(fmaf(-guess, s.scale, v), s.reciprocal, guess);
}

template <int Bits>
static __device__ void to_integers(unsigned *words, const float *v, group_scale s, bool is_clipped)
{
    constexpr int HALF = 1 << (Bits - 1), IN_WORD = 32 / Bits;
    constexpr unsigned ONES = 0xffffffff / (2 * HALF - 1); // The lowest bit of each element.
    float q[ROW_PACK];

#pragma unroll
    for (int i = 0; i < ROW_PACK; i++)
        q[i] = quotient(v[i], s);
    if (is_clipped) {
#pragma unroll
        for (int i = 0; i < ROW_PACK; i++)
            q[i] = fminf(fmaxf(q[i], -HALF), HALF - 1);
    }
    // Adding HALF makes every element non-negative, so none borrows from its neighbour in the word.
#pragma unroll
    for (int word = 0; word < ROW_PACK / IN_WORD; word++) {
        unsigned sum = 0;

#pragma unroll
        for (int i = IN_WORD - 1; i >= 0; i--)
            sum = (sum << Bits) + __float_as_uint(q[word * IN_WORD + i] + (ROUNDER + HALF));
        words[word] = (sum - ROUNDER_BITS * ONES) ^ (HALF * ONES);
    }
}

/**
 * Converts a pack to eight 4-bit floats (E2M1), whose codes 0 to 7 stand for 0, 0.5, 1, 1.5, 2, 3,
 * 4 and 6.
 *
 * The code is piecewise linear in the magnitude: it grows by 4 from 0 to 2, by 2 from 2 to 4, and
 * by 1 from 4 to 6. So it is the sum of three saturating ramps. At most one ramp has a fraction,
 * and the ramps added before it are even integers, so the sum is rounded once and ties go to the
 * even code.
 */
static inline __device__ unsigned to_e2m1(const float *v, group_scale s)
{
    const float half = 0.5f * s.reciprocal;
    unsigned sum = 0;

#pragma unroll
    for (int i = ROW_PACK - 1; i >= 0; i--) {
        float code = ROUNDER;

#pragma unroll
        for (int part = 0; part < 3; part++)
            code = fmaf(__saturatef(fmaf(fabsf(v[i]), half, -part)), 4 >> part, code);
        sum = (__funnelshift_l(__float_as_uint(v[i]), sum, 1) << 3) + __float_as_uint(code);
    }
    return sum - ROUNDER_BITS * 0x11111111;
}

template <row_format Format, bool Aligned>
static __device__ void store_quantized(const row_pass &p, const row_tile &t, place at,
                                       const float *v, group_scale s)
{
    constexpr int BITS = Format == ROW_FP8 || Format == ROW_INT8 ? 8 : 4;
    unsigned words[2] = {};

    if constexpr (Format == ROW_MXFP4) {
        words[0] = to_e2m1(v, s);
    } else if constexpr (Format == ROW_FP8) {
#pragma unroll
        for (int i = 0; i < ROW_PACK; i += 2)
            words[i / 4] |=
                (unsigned)__nv_cvt_float2_to_fp8x2({quotient(v[i], s), quotient(v[i + 1], s)},
                                                   __NV_SATFINITE, __NV_E4M3)
                << (8 * (i % 4));
    } else {
        to_integers<BITS>(words, v, s, p.clip < 1);
    }
    if (s.reciprocal == 0)
        words[0] = words[1] = 0;
    store_pack<BITS, Aligned>(p, t, at, words);
}

/**
 * Stores the scale of the group whose number within its row is `number + further`. `further` is
 * kept apart for the same reason as in ::place.
 */
template <row_format Format>
static __device__ void store_scale(const row_pass &p, const row_tile &t, place at, unsigned number,
                                   int further, group_scale s)
{
    const size_t first = t.row * p.groups_in_row;
    const unsigned offset = at.down * p.groups_in_row + number;

    if constexpr (Format == ROW_MXFP4)
        ((unsigned char *)p.scales + first + offset)[further] =
            __float_as_uint(s.scale) >> FRACTION_WIDTH;
    else
        ((float *)p.scales + first + offset)[further] = s.scale;
}

#endif
