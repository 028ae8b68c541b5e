/**
 * @file
 * Whether a cache still holds what is asked for again.
 *
 * The simulator runs one warp after another, and a card runs thousands at once. So to imitate a
 * cache in the simulator's order would give the wrong hits. Instead each access notes how long ago
 * its line was last used, in a time that all warps share: the number of accesses that a warp has
 * made. From those intervals follows how much the running blocks touch in any span of time
 * (Denning's *working set*), and so how long a line can stay.
 */
#ifndef SIM_ESTIMATE_REUSE_H
#define SIM_ESTIMATE_REUSE_H

#include <stddef.h>
#include <stdint.h>

enum { REUSE_BINS = 64, NEVER_USED = REUSE_BINS - 1 };

/** A histogram of lines, bytes or requests by their reuse interval. reuse_bin() gives the bin. */
typedef struct {
    double by_interval[REUSE_BINS];
} reuses;

static inline int reuse_bin(uint64_t interval)
{
    return interval == 0 ? 0 : 64 - __builtin_clzll(interval);
}

/** The uses of one array's lines. Its working set cannot outgrow the array. */
typedef struct {
    const reuses *lines;
    double most_lines; /**< The array's lines, divided by the blocks that run at once. */
} cached_array;

/**
 * How long an unused line stays in a cache that has `room` lines for each running block. `time` is
 * the summed time of the blocks whose uses the `arrays` hold.
 */
double reuse_lifetime(const cached_array *arrays, size_t count, double time, double room);

/** The amount in `r` that misses: it is reused later than `lifetime`, or was never used before. */
double reuse_misses(const reuses *r, double lifetime);

#endif
