#include "sim/estimate/reuse.h"

#include <math.h>

/** Bin b has the intervals from 2^(b-1) up to 2^b - 1. */
static double middle_of(int bin)
{
    return bin == NEVER_USED ? INFINITY : floor(ldexp(0.75, bin) + (bin == 1));
}

/**
 * The mean number of distinct lines in a span of time `window`. A use counts in each window that
 * holds it but not the line's previous use, and min(interval, window) windows do.
 */
static double working_set(const reuses *lines, double time, double window)
{
    double sum = 0;

    for (int bin = 0; bin < REUSE_BINS; bin++)
        sum += lines->by_interval[bin] * fmin(middle_of(bin), window);
    return sum / time;
}

double reuse_lifetime(const cached_array *arrays, size_t count, double time, double room)
{
    double window = 0.5, lines = 0;

    while (window < 0x1p50 && lines < room) {
        window *= 1.1;
        lines = 0;
        for (const cached_array *a = arrays; a < arrays + count; a++)
            lines += fmin(working_set(a->lines, time, window), a->most_lines);
    }
    return window;
}

double reuse_misses(const reuses *r, double lifetime)
{
    double misses = r->by_interval[NEVER_USED];

    // Warps do not keep step, so hits turn into misses gradually: from half the lifetime to twice.
    for (int bin = 1; bin < NEVER_USED; bin++)
        misses += r->by_interval[bin] * fmin(1, fmax(0, (1 + log2(middle_of(bin) / lifetime)) / 2));
    return misses;
}
