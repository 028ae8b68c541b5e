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

constexpr int MXFP4_GROUP_BITS = 5, NVFP4_GROUP_BITS = 4;
constexpr float LEAST_TENSOR_SCALE = 0x1p-117f, LARGEST_E2M1 = 6, LARGEST_E4M3 = 448;
constexpr float ROUNDER = 0x1.8p23f;
constexpr unsigned ROUNDER_BITS = 0x4b400000, EXPONENT_BITS = 0x7f800000, FRACTION_WIDTH = 23;

template <row_format Format>
constexpr int USUAL_GROUP_BITS = Format == ROW_MXFP4   ? MXFP4_GROUP_BITS
                                 : Format == ROW_NVFP4 ? NVFP4_GROUP_BITS
                                                       : 7;
template <row_format Format> constexpr bool IS_FP4 = Format >= ROW_MXFP4;
template <row_format Format> constexpr int BITS_OF = Format < ROW_INT4 ? 8 : 4;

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
    unsigned stored; /**< The bits to store. They mean NaN for a group with an infinity or a NaN. */
    float scale;     /**< Only the formats that divide by it need this. */
    float reciprocal; /**< 1 / scale, or 0 if the whole group is to be stored as zeros. */
};

/**
 * Returns v / by. The product with the reciprocal alone can be slightly off, so a quotient that is
 * exactly halfway between two quantised values could round the wrong way. One step of Newton's
 * method corrects the product. If `by` is one of the constants of float_scale(), the result has the
 * bits that a division would give, for every `v` whose quotient is normal.
 */
static inline __device__ float quotient(float v, float by, float reciprocal)
{
    const float guess = v * reciprocal;

    return fmaf(fmaf(-guess, by, v), reciprocal, guess);
}

/**
 * Returns 1 / x, correctly rounded, like `__frcp_rn`. Unlike that, it does not test whether x and 1
 * / x are normal: they must be.
 */
static inline __device__ float reciprocal_of(float x)
{
    float guess;

    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(guess) : "f"(x));
    return fmaf(fmaf(-x, guess, 1), guess, guess);
}

/** An MXFP4 scale is only an exponent (E8M0), in which 0 stands for 2^-127. */
static inline __device__ group_scale mxfp4_scale(const row_scales &rule, float amax)
{
    // The largest E2M1 value is 1.5 * 2^2, so an amax above 1.5 times a power of two would be
    // clamped. Adding `carry` raises the exponent of just such an amax.
    const unsigned carry = rule.are_rounded_up ? (1 << (FRACTION_WIDTH - 1)) - 1 : 0;
    const unsigned exponent = max((int)((__float_as_uint(amax) + carry) >> FRACTION_WIDTH) - 2, 0);

    if (!(amax <= FLT_MAX))
        return {0xff};
    return {exponent, 0, __uint_as_float((254 - exponent) << FRACTION_WIDTH)};
}

/** The operations are those that ::FWT_FORMAT_NVFP4 lists, each rounded by itself. */
static inline __device__ group_scale nvfp4_scale(float of_tensor, float amax)
{
    const float factor = __fmul_rn(reciprocal_of(of_tensor), 1 / LARGEST_E2M1);
    const __nv_fp8_storage_t stored =
        __nv_cvt_float_to_fp8(__fmul_rn(amax, factor), __NV_SATFINITE, __NV_E4M3);
    const float scale =
        __fmul_rn(__half2float(__nv_cvt_fp8_to_halfraw(stored, __NV_E4M3)), of_tensor);
    const bool is_valid = (amax <= FLT_MAX) & (of_tensor >= LEAST_TENSOR_SCALE) &
                          (of_tensor <= 1 / LEAST_TENSOR_SCALE);
    const float reciprocal = reciprocal_of(scale);

    return {is_valid ? stored : 0x7fu, 0, is_valid && stored != 0 ? reciprocal : 0};
}

template <row_format Format>
static __device__ group_scale float_scale(const row_scales &rule, float amax)
{
    constexpr float LARGEST = Format == ROW_FP8 ? LARGEST_E4M3 : Format == ROW_INT8 ? 127 : 7;
    float scale = Format == ROW_FP8 ? quotient(fmaxf(amax, 1e-4f), LARGEST, 1 / LARGEST)
                                    : quotient(amax, LARGEST, 1 / LARGEST) * rule.clip;

    if (!(amax <= FLT_MAX))
        return {0x7fc00000};
    if (Format == ROW_FP8 && rule.are_rounded_up)
        scale =
            __uint_as_float((__float_as_uint(scale) + (1 << FRACTION_WIDTH) - 1) & EXPONENT_BITS);
    if (scale < FLT_MIN)
        return {};
    return {__float_as_uint(scale), scale, __fdividef(1, scale)};
}

/** Raises NVFP4's scale for the tensor, which starts at 0, to what a group with this amax needs. */
static inline __device__ void raise_tensor_scale(float *of_tensor, float amax)
{
    const float needed = fmaxf(__fdiv_rn(amax, LARGEST_E2M1 * LARGEST_E4M3), LEAST_TENSOR_SCALE);

    // Few threads find the scale too small, so looking first spares nearly all of the atomics.
    // Positive floats compare like their bit patterns.
    if (needed > *(volatile float *)of_tensor)
        atomicMax((unsigned *)of_tensor, __float_as_uint(needed));
}

/** Rounds a pack of quotients to 8-bit integers, which must be able to hold them. */
static inline __device__ void to_int8(unsigned *words, const float *q)
{
    const auto two_from = [&](int i) { // The low byte of each sum is the integer.
        return __byte_perm(__float_as_uint(q[i] + ROUNDER), __float_as_uint(q[i + 1] + ROUNDER),
                           0x40);
    };

    words[0] = __byte_perm(two_from(0), two_from(2), 0x5410);
    words[1] = __byte_perm(two_from(4), two_from(6), 0x5410);
}

/** The lowest and the highest bit of each of a word's eight elements of 4 bits. */
constexpr unsigned LOW_BITS = 0x11111111, HIGH_BITS = 0x88888888;

/**
 * Rounds a pack of quotients to 4-bit integers, which must be able to hold them. Adding 8 keeps a
 * negative one from borrowing from its neighbour.
 */
static inline __device__ unsigned to_int4(const float *q)
{
    unsigned sum = 0;

#pragma unroll
    for (int i = ROW_PACK - 1; i >= 0; i--)
        sum = (sum << 4) + __float_as_uint(q[i] + (ROUNDER + 8));
    return (sum - ROUNDER_BITS * LOW_BITS) ^ HIGH_BITS;
}

/**
 * Converts a pack, times the power of two `factor`, to eight 4-bit floats (E2M1), whose codes 0 to
 * 7 stand for 0, 0.5, 1, 1.5, 2, 3, 4 and 6.
 *
 * The code is piecewise linear in the magnitude: it grows by 4 from 0 to 2, by 2 from 2 to 4, and
 * by 1 from 4 to 6. So it is the sum of three saturating ramps. At most one ramp has a fraction,
 * and the ramps added before it are even integers, so the sum is rounded once and ties go to the
 * even code.
 */
static inline __device__ unsigned to_e2m1(const float *v, float factor)
{
    const float half = 0.5f * factor;
    unsigned sum = 0;

#pragma unroll
    for (int i = ROW_PACK - 1; i >= 0; i--) {
        float code = ROUNDER;

#pragma unroll
        for (int ramp = 0; ramp < 3; ramp++)
            code = fmaf(__saturatef(fmaf(fabsf(v[i]), half, -ramp)), 4 >> ramp, code);
        sum = (__funnelshift_l(__float_as_uint(v[i]), sum, 1) << 3) + __float_as_uint(code);
    }
    return sum - ROUNDER_BITS * LOW_BITS;
}

#if __CUDA_ARCH__ >= 900
/**
 * to_e2m1() for a factor of 1, with two values in each instruction. NVFP4 has more other work than
 * MXFP4, and needs this to keep up with the memory.
 *
 * Each float is first cut to a bfloat16, whose last bit is set if any bit was lost. Such a value
 * lies on the same side of every tie as the float does. The code of a magnitude m is then the least
 * of 2m, m + 2, m / 2 + 4 and 7. From 128 on, a bfloat16 has no fraction, so adding 128 rounds each
 * of them once.
 */
static inline __device__ unsigned to_e2m1_in_pairs(const float *v)
{
    const auto both = [](float value) { return __float2bfloat162_rn(value); };
    unsigned cut[4], codes[4];

#pragma unroll
    for (int i = 0; i < 4; i++) { // The pairs are elements 0 and 2, 1 and 3, 4 and 6, 5 and 7.
        const unsigned a = __float_as_uint(v[i + (i & 2)]), b = __float_as_uint(v[i + (i & 2) + 2]);

        cut[i] = __byte_perm(a, b, 0x7632) | __vminu2(__byte_perm(a, b, 0x5410), 0x00010001);

        const __nv_bfloat162 m = __habs2(*(__nv_bfloat162 *)&cut[i]);
        const __nv_bfloat162 to_4 = __hmin2(__hfma2(m, both(2), both(128)), m + both(128 + 2));
        const __nv_bfloat162 from_4 = __hmin2(__hfma2(m, both(0.5f), both(128 + 4)), both(128 + 7));
        const __nv_bfloat162 code = __hmin2(to_4, from_4);
        codes[i] = *(const unsigned *)&code;
    }

    const unsigned even_signs = __byte_perm(cut[0], cut[2], 0x7531) & 0x80808080;
    const unsigned odd_signs = __byte_perm(cut[1], cut[3], 0x7531) & 0x80808080;
    const unsigned even = __byte_perm(codes[0], codes[2], 0x6420),
                   odd = __byte_perm(codes[1], codes[3], 0x6420);

    return ((even + 16 * odd) | odd_signs) + (even_signs >> 4);
}
#else
static inline __device__ unsigned to_e2m1_in_pairs(const float *v)
{
    return to_e2m1(v, 1);
}
#endif

static inline __device__ void to_e4m3(unsigned *words, const float *q)
{
    words[0] = words[1] = 0;
#pragma unroll
    for (int i = 0; i < ROW_PACK; i += 2)
        words[i / 4] |=
            (unsigned)__nv_cvt_float2_to_fp8x2({q[i], q[i + 1]}, __NV_SATFINITE, __NV_E4M3)
            << (8 * (i % 4));
}

/**
 * Converts a pack to the format: one word of 4-bit values, or two of 8-bit values. The conversions
 * to floats saturate by themselves. Integers need `Clamps` if a clip ratio has made their scale
 * smaller.
 */
template <row_format Format, bool Clamps>
static __device__ void quantize_pack(unsigned *words, const float *v, group_scale s)
{
    constexpr int BITS = BITS_OF<Format>, HALF = 1 << (BITS - 1);
    float q[ROW_PACK];

#pragma unroll
    for (int i = 0; i < ROW_PACK; i++) {
        q[i] =
            IS_FP4<Format> ? __fmul_rn(v[i], s.reciprocal) : quotient(v[i], s.scale, s.reciprocal);
        q[i] = Clamps ? fminf(fmaxf(q[i], -HALF), HALF - 1) : q[i];
    }
    // MXFP4's reciprocal is a power of two, so to_e2m1() can fold it into its FMAs exactly.
    if constexpr (Format == ROW_MXFP4)
        words[0] = to_e2m1(v, s.reciprocal);
    else if constexpr (Format == ROW_NVFP4)
        words[0] = to_e2m1_in_pairs(q);
    else if constexpr (Format == ROW_FP8)
        to_e4m3(words, q);
    else if constexpr (Format == ROW_INT8)
        to_int8(words, q);
    else
        words[0] = to_int4(q);
    if (s.reciprocal == 0)
        words[0] = words[BITS / 4 - 1] = 0;
}

/**
 * The index of the scale of group `group` in row `row`, as ::fwt_scale_layout describes. A `group`
 * past the row's end counts on in the next rows.
 */
static inline __device__ size_t place_of_scale(const row_pass &p, size_t row, unsigned group)
{
    constexpr unsigned ROWS = SCALE_TILE_VECTORS, GROUPS = SCALE_TILE_GROUPS;
    const unsigned groups = p.scales.groups_in_row.value;

    if (p.scales.layout == FWT_SCALES_IN_ROWS)
        return row * groups + group;

    const unsigned down = divided(group, p.scales.groups_in_row);
    row += down;
    group -= down * groups;
    if (p.scales.layout == FWT_SCALES_IN_COLUMNS)
        return group * p.rows + row;
    return (row / ROWS * ((groups + GROUPS - 1) / GROUPS) + group / GROUPS) * (ROWS * GROUPS) +
           (unsigned)(row % 32 * 16 + row % ROWS / 32 * GROUPS + group % GROUPS);
}

#endif
