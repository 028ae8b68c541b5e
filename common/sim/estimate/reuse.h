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

/** Amounts, such as lines or bytes, by the bits of their interval. */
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
    double most_lines; /**< Like `room`, one block's share. */
} cached_array;

/**
 * How long a line stays in a cache that has room for `room` of them. The uses are those of blocks
 * that have run for `time` in all, and `room` is one block's share.
 */
double reuse_lifetime(const cached_array *arrays, size_t count, double time, double room);

/** The amount that comes back later than `lifetime`, or has never been there. */
double reuse_misses(const reuses *r, double lifetime);

#endif
