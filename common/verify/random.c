#include "verify/random.h"

#include "verify/parallel.h"

uint64_t random_bits(uint64_t seed, uint64_t index)
{
    // SplitMix64 (Steele, Lea and Flood): a counter, scrambled.
    uint64_t z = seed + (index + 1) * 0x9e3779b97f4a7c15;

    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

void random_floats(float *values, size_t count, uint64_t seed)
{
#pragma omp parallel for if (count >= WORTH_THREADS)
    for (size_t i = 0; i < count; i++)
        values[i] = (float)(int32_t)(random_bits(seed, i) >> 40) * 0x1p-23F - 1;
}

void random_integers(float *values, size_t count, size_t gap, uint64_t seed)
{
#pragma omp parallel for if (count >= WORTH_THREADS)
    for (size_t group = 0; group < (count + gap - 1) / gap; group++) {
        const uint64_t bits = random_bits(seed, group);
        const int magnitude = (int)(bits % LARGEST_INTEGER) + 1;
        const int value = bits & 0x100 ? magnitude : -magnitude;
        const size_t first = group * gap, chosen = first + ((bits >> 32) * gap >> 32);

        for (size_t i = first; i < first + gap && i < count; i++)
            values[i] = i == chosen ? (float)value : 0;
    }
}
