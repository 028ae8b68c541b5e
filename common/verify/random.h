/**
 * @file
 * Seeded input. Each value depends only on the seed and its index, so threads can share the work.
 */
#ifndef VERIFY_RANDOM_H
#define VERIFY_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/** The largest magnitude that random_integers() produces. */
enum { LARGEST_INTEGER = 4 };

/** Value number `index` of the sequence `seed`. */
uint64_t random_bits(uint64_t seed, uint64_t index);

/** Uniform in [-1, 1). */
void random_floats(float *values, size_t count, uint64_t seed);

/** One small integer other than zero in each group of `gap` values, and zeros around it. */
void random_integers(float *values, size_t count, size_t gap, uint64_t seed);

#endif
