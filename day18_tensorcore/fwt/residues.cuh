/**
 * @file
 * An integer as its remainders, one in each byte, and the Chinese remainder theorem to get it back.
 *
 * The moduli share no factor, so the remainders fix it up to a multiple of their product M.
 */
#ifndef RESIDUES_CUH
#define RESIDUES_CUH

#include <stdint.h>

enum { MAX_MODULI = 16 };

/** From 256 down, each number that shares no factor with an earlier one. */
static inline __host__ __device__ unsigned modulus(int i)
{
    const unsigned moduli[MAX_MODULI] = {256, 255, 253, 251, 247, 241, 239, 233,
                                         229, 227, 223, 217, 211, 199, 197, 193};
    return moduli[i];
}

static inline __uint128_t product_of_moduli(int count)
{
    return count == 0 ? 1 : product_of_moduli(count - 1) * modulus(count - 1);
}

/** value mod m, from 0 up. Three limbs of 22 bits spare it a 64-bit division. */
static inline __device__ unsigned residue(int64_t value, unsigned m)
{
    const uint64_t offset = 1ull << 63, shifted = value + offset;
    unsigned sum = m - offset % m;

    for (int shift = 0; shift < 64; shift += 22)
        sum += (unsigned)((shifted >> shift) & 0x3fffff) * (unsigned)((1ull << shift) % m);
    return sum % m;
}

/** Sixteen products of a byte and a number this long still fit in 32 bits. */
enum { LIMB_BITS = 20 };

/** Weight i leaves 1 modulo modulus i, and 0 modulo every other. `Bytes` is unsigned. */
template <class Bytes> struct crt {
    enum { LIMBS = 8 * sizeof(Bytes) / LIMB_BITS + 1 };
    int count;
    Bytes product;
    unsigned weights[sizeof(Bytes)][LIMBS];
    unsigned fractions[sizeof(Bytes)]; /**< Each weight over the product, in one limb. */
};

template <class Bytes> static crt<Bytes> crt_for(int count)
{
    crt<Bytes> c = {count, (Bytes)product_of_moduli(count)};

    for (int i = 0; i < count; i++) {
        const Bytes others = c.product / modulus(i);
        const unsigned remainder = others % modulus(i);
        unsigned inverse = 1;

        while (remainder * inverse % modulus(i) != 1)
            inverse++;
        for (int limb = 0; limb < c.LIMBS; limb++)
            c.weights[i][limb] = ((others * inverse) >> (LIMB_BITS * limb)) % (1 << LIMB_BITS);
        c.fractions[i] = ((inverse << LIMB_BITS) + modulus(i) / 2) / modulus(i);
    }
    return c;
}

/**
 * Replaces each set of residues by the integer nearest to zero that has them, in two's complement.
 *
 * The sum of residue times weight has them all, but is too large by a multiple of M. The fractions
 * tell which, to within 0.002, and that is enough: no value here comes within 0.014 M of M / 2.
 * The sum may wrap round, since the difference fits.
 */
template <int COUNT, class Bytes>
static __device__ void from_residues(Bytes v[COUNT], const crt<Bytes> &c)
{
    unsigned limbs[COUNT][crt<Bytes>::LIMBS] = {}, multiples[COUNT] = {};

#pragma unroll
    for (int i = 0; i < (int)sizeof(Bytes); i++) {
        if (i >= c.count)
            break;
        for (int e = 0; e < COUNT; e++) {
            const unsigned r = (v[e] >> (8 * i)) & 0xff;

            for (int limb = 0; limb < c.LIMBS; limb++)
                limbs[e][limb] += r * c.weights[i][limb];
            multiples[e] += r * c.fractions[i];
        }
    }
    for (int e = 0; e < COUNT; e++) {
        v[e] = -(((multiples[e] + (1 << (LIMB_BITS - 1))) >> LIMB_BITS) * c.product);
        for (int limb = 0; limb < c.LIMBS; limb++)
            v[e] += (Bytes)limbs[e][limb] << (LIMB_BITS * limb);
    }
}

static inline __device__ int64_t as_signed(uint64_t value)
{
    return value;
}

static inline __device__ __int128 as_signed(__uint128_t value)
{
    return value;
}

#endif
