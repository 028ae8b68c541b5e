/**
 * @file
 * The arithmetic: from stored scalars to sums, stages on the sums, and back.
 */
#ifndef FWT_BUTTERFLIES_CUH
#define FWT_BUTTERFLIES_CUH

#include "sizes.cuh"

/**
 * Runs butterfly stages among a thread's own values. For each b below `bits` that is set in the
 * mask `stages`, it pairs the elements of `v` whose indices differ in bit `first + b`.
 */
template <class S>
static __device__ void stages_in_registers(typename S::sum *v, int first, int bits, unsigned stages)
{
#pragma unroll
    for (int bit = 0; bit < bits; bit++) {
        const int distance = 1 << (first + bit);

        if (!((stages >> bit) & 1)) // The same for every thread, so no warp diverges.
            continue;
#pragma unroll
        for (int i = 0; i < S::HELD; i++) {
            if (!(i & distance)) {
                const typename S::sum a = v[i], b = v[i + distance];

                v[i] = a + b;
                v[i + distance] = a - b;
            }
        }
    }
}

/** Runs the butterfly stage of each bit of the lane's number that is set in `stages`. */
template <class S> static __device__ void stages_across_lanes(typename S::sum *v, unsigned stages)
{
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
        const typename S::sum sign = (threadIdx.x & distance) ? -1 : 1;

        if (!(stages & distance))
            continue;
#pragma unroll
        for (int i = 0; i < S::HELD; i++)
            v[i] = sign * v[i] + __shfl_xor_sync(0xffffffff, v[i], distance);
    }
}

#define FWT_MMA(type)                                                         \
    asm("mma.sync.aligned.m16n8k16.row.col.f32." type "." type ".f32 "        \
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%10, %10, %10, %10};" \
        : "=f"(d[0]), "=f"(d[1]), "=f"(d[4]), "=f"(d[5])                      \
        : "r"(a[0].x), "r"(a[1].x), "r"(a[0].y), "r"(a[1].y), "r"(h), "r"(h ^ flip), "f"(0.0f))

/**
 * Converts 16-bit packs to float32 and runs the four lowest stages, with the sums divided by 16 so
 * that none overflows. Two slots make the A operand of an MMA, and the 16 x 16 Hadamard matrix H,
 * divided by 16, is its B. Every product is exact, and each sum comes out in the lane and the slot
 * where its input was.
 *
 * A register of B holds two entries of one column, from an even row and the next. Entry [i][j] is
 * negative if `i & j` has an odd number of ones. Take lane 13, which has column 3 and rows 2 and 3:
 * 2 & 3 has one bit, so both entries are negated; the column is odd, so row 3 is negated again. The
 * lane's other register is 8 rows down, which negates both once more in columns 8 to 15 alone.
 */
template <class S> static __device__ void widen_with_mma(float *v, const uint2 *packs)
{
    constexpr bool is_half = std::is_same_v<typename S::scalar, __half>;
    constexpr unsigned two_sixteenths = is_half ? 0x2c002c00 : 0x3d803d80;
    constexpr unsigned both_signs = 0x80008000;
    const unsigned lane = threadIdx.x % 32, column = lane / 4, even_row = 2 * (lane % 4);
    const unsigned negate_both = (__popc(even_row & column) % 2) * both_signs;
    const unsigned negate_odd_row = column << 31; // The column's lowest bit flips one sign.
    const unsigned h = two_sixteenths ^ negate_both ^ negate_odd_row;

#pragma unroll
    // Each pair of slots takes two MMAs: one for columns 0 to 7 of H, and one for columns 8 to 15.
    for (int i = 0; i < S::SLOTS; i++) {
        const uint2 *a = &packs[(i / 2) * 2];
        const unsigned flip = (i % 2) * both_signs;
        float *d = &v[(i / 2) * 2 * S::PACK + (i % 2) * 2];

        if constexpr (is_half)
            FWT_MMA("f16");
        else
            FWT_MMA("bf16");
    }
}

template <class S, class Piece>
static __device__ void widen(typename S::sum *v, const Piece *pieces)
{
    if constexpr (std::is_same_v<typename S::scalar, __nv_bfloat16> && S::LAYOUT != SCALARS) {
#pragma unroll
        for (int i = 0; i < S::HELD; i++) { // A bfloat16 is the upper half of its float32.
            const unsigned word = i % 4 < 2 ? pieces[i / 4].x : pieces[i / 4].y;

            v[i] = __uint_as_float(i % 2 ? word & 0xffff0000 : word << 16);
        }
    } else {
        typename S::scalar stored[S::HELD];

        memcpy((void *)stored, pieces, sizeof stored);
#pragma unroll
        for (int i = 0; i < S::HELD; i++)
            v[i] = stored[i];
    }
}

template <class S, class Piece>
static __device__ void narrow(Piece *pieces, const typename S::sum *v)
{
    using T = typename S::scalar;
    pack<T, 2> stored[S::HELD / 2];

#pragma unroll
    for (int i = 0; i < S::HELD / 2; i++) { // One instruction rounds two sums to 16 bits.
        if constexpr (std::is_same_v<T, __half>)
            *(__half2 *)&stored[i] = __floats2half2_rn(v[2 * i], v[2 * i + 1]);
        else if constexpr (sizeof(T) == 2)
            *(__nv_bfloat162 *)&stored[i] = __floats2bfloat162_rn(v[2 * i], v[2 * i + 1]);
        else
            stored[i] = {v[2 * i], v[2 * i + 1]};
    }
    memcpy((void *)pieces, stored, sizeof stored);
}

template <class S> static __device__ void multiply(typename S::sum *v, typename S::sum factor)
{
#pragma unroll
    for (int i = 0; i < S::HELD; i++)
        v[i] *= factor;
}

#endif
