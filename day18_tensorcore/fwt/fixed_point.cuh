/**
 * @file
 * Floats as integers, for the INT8 steps: Ozaki's scheme, for a matrix of +1 and -1.
 *
 * A vector gets one exponent e, just above its largest magnitude. Each x becomes the integer
 * nearest to x * 2^(p - e), which is below 2^p. That is the only loss before the way back: the
 * transform of integers is exact.
 */
#ifndef FIXED_POINT_CUH
#define FIXED_POINT_CUH

#include "hadamard.cuh"

/** p is at most this, so that a rounded input is an int64_t. */
enum { MAX_KEPT_BITS = 63 };

/** The larger of the two magnitudes. NaN counts as infinite: fmax alone would drop it. */
template <class T> static __device__ T larger(T largest, T x)
{
    return fmax(largest, x == x ? fabs(x) : (T)INFINITY);
}

template <class T> static __device__ T largest_in_warp(T largest)
{
    for (int distance = 1; distance < 32; distance *= 2)
        largest = fmax(largest, __shfl_xor_sync(0xffffffff, largest, distance));
    return largest;
}

/** A power of two, in two halves: the whole may be out of T's range. */
template <class T> struct power {
    T first, second;
};

/** 2^(p - e) for a `direction` of 1, and its inverse for -1. NaN if the vector is not finite. */
template <class T> static __device__ power<T> scaling(T largest, int p, int direction)
{
    int e;
    const T fraction = frexp(largest, &e), limit = (T)(1ull << p);

    e += rint(fraction * limit) == limit; // Or the largest would round up to 2^p.

    const int shift = direction * (p - e);
    return {ldexp((T)1, shift / 2), isinf(largest) ? (T)NAN : ldexp((T)1, shift - shift / 2)};
}

template <class T> static __device__ int64_t to_integer(T x, power<T> up)
{
    return llrint(x * up.first * up.second);
}

template <class T, class Integer>
static __device__ T from_integer(Integer value, power<T> down, float scale)
{
    return (T)value * scale * down.first * down.second;
}

/** Byte number `byte` of each of four values, side by side: one register of an MMA's B. */
template <class Integer> static __device__ unsigned bytes_at(const Integer v[4], int byte)
{
    // Each hex digit of a selector picks a byte: 0 to 3 of the first word, 4 to 7 of the second.
    const int shift = (byte / 4) * 32, in_word = byte % 4;
    const int one_of_each = ((4 + in_word) << 4) + in_word, two_of_each = 0x5410;

    return __byte_perm(__byte_perm(v[0] >> shift, v[1] >> shift, one_of_each),
                       __byte_perm(v[2] >> shift, v[3] >> shift, one_of_each), two_of_each);
}

/** A signed integer below 2^bits has this many bytes. */
static inline __host__ __device__ int slices_for(int bits)
{
    return bits / 8 + 1;
}

#endif
