/**
 * @file
 * Seeded input. Each value depends only on the seed and its index, so threads can share the work.
 */
#ifndef VERIFY_RANDOM_H
#define VERIFY_RANDOM_H

#include "step/element.h"
#include "verify/anywhere.h"

#include <stdint.h>

/** The largest magnitude of the small integers. */
enum { LARGEST_INTEGER = 4 };

typedef struct {
    element_type type;
    uint64_t seed;
    /** If not 0: one small integer other than zero in each `gap` values, and zeros around it. */
    size_t gap;
    double range;     /**< Otherwise: uniform in [-range, range). */
    bool is_constant; /**< Every value is 255/256 of `range` instead. */
} recipe;

/** Value number `index` of the sequence `seed`. */
ANYWHERE uint64_t random_bits(uint64_t seed, uint64_t index)
{
    // SplitMix64 (Steele, Lea and Flood): a counter, scrambled.
    uint64_t z = seed + (index + 1) * 0x9e3779b97f4a7c15;

    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

/** Before it is rounded to the recipe's type. */
ANYWHERE double random_value(const recipe *r, size_t index)
{
    if (r->is_constant)
        return r->range * 255 / 256;
    if (r->gap == 0)
        return (double)(int64_t)random_bits(r->seed, index) * 0x1p-63 * r->range;

    const uint64_t bits = random_bits(r->seed, index / r->gap);
    const int magnitude = (int)(bits % LARGEST_INTEGER) + 1;
    return index % r->gap != (bits >> 9) % r->gap ? 0 : bits & 0x100 ? magnitude : -magnitude;
}

/** Fills `count` scalars on the host. */
void random_fill(const recipe *r, void *scalars, size_t count);

#endif
