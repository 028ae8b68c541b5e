#include "problem/values.h"

#include "verify/parallel.h"

#include <math.h>
#include <string.h>

void values_randomise(scalar_type type, void *values, size_t count, uint64_t seed)
{
    if (type.kind == FLOAT_SCALAR) {
        random_fill(&(recipe){type.float_type, seed, 0, 1}, values, count);
        return;
    }

    const size_t bytes = count * type.bytes, words = bytes / sizeof(uint64_t);
    const uint64_t last = random_bits(seed, words);
#pragma omp parallel for if (count >= WORTH_THREADS)
    for (size_t i = 0; i < words; i++)
        ((uint64_t *)values)[i] = random_bits(seed, i);
    memcpy((uint64_t *)values + words, &last, bytes % sizeof last);
}

static uint64_t bits_at(scalar_type type, const void *values, size_t index)
{
    uint64_t bits = 0;

    memcpy(&bits, (const char *)values + index * type.bytes, type.bytes);
    return bits;
}

long double value_at(scalar_type type, const void *values, size_t index)
{
    const size_t unused_bits = 64 - 8 * type.bytes;

    if (type.kind == FLOAT_SCALAR)
        return scalar_get(type.float_type, values, index);
    if (type.kind == UNSIGNED_SCALAR)
        return bits_at(type, values, index);
    return (int64_t)(bits_at(type, values, index) << unused_bits) >> unused_bits;
}

const char *value_text(scalar_type type, const void *values, size_t index, int digits)
{
    const long double value = value_at(type, values, index) + 0.0L; // Adding 0 turns -0 into 0.

    if (type.kind != FLOAT_SCALAR)
        return format("%.0Lf", value);
    return isnan(value) ? "NaN" : format("%.*Lg", digits, value);
}

bool value_is_poison(scalar_type type, const void *values, size_t index)
{
    return bits_at(type, values, index) == UINT64_MAX >> (64 - 8 * type.bytes);
}
