/**
 * @file
 * The verifier's two kinds of input, in float32.
 */
#ifndef TESTS_SUPPORT_INPUTS_H
#define TESTS_SUPPORT_INPUTS_H

#include "verify/random.h"

static inline void random_floats(float *values, size_t count, uint64_t seed)
{
    random_fill(&(recipe){FLOAT32, seed, 0, 1}, values, count);
}

static inline void random_integers(float *values, size_t count, size_t gap, uint64_t seed)
{
    random_fill(&(recipe){FLOAT32, seed, gap}, values, count);
}

#endif
