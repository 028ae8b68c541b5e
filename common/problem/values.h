/**
 * @file
 * The scalars of an array of any ::scalar_type: making, reading and showing them.
 */
#ifndef PROBLEM_VALUES_H
#define PROBLEM_VALUES_H

#include "problem/reference.h"

/** Floats from -1 to 1, or integers of random bits. */
void values_randomise(scalar_type type, void *values, size_t count, uint64_t seed);

/** Exact for a 64-bit integer too, where the host's `long double` has 64 digits or more. */
long double value_at(scalar_type type, const void *values, size_t index);

const char *value_text(scalar_type type, const void *values, size_t index, int digits);

/** Whether all bits of the scalar are set, as in an output that was never written. */
bool value_is_poison(scalar_type type, const void *values, size_t index);

#endif
