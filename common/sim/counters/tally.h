/**
 * @file
 * Counting while a launch runs: for each instruction, in each interval between barriers.
 */
#ifndef SIM_COUNTERS_TALLY_H
#define SIM_COUNTERS_TALLY_H

#include "sim/counters/profile.h"
#include "sim/machine/access.h"

typedef struct tally {
    const program *program;
    counts *intervals[MOST_INTERVALS]; /**< By `pc`; allocated when they are reached. */
    struct waste **waste;              /**< By `pc`; likewise. */
} tally;

tally *tally_start(const program *p);

/** Adds the launch to `into`, unless that is NULL, and frees the tally. */
void tally_finish(tally *t, const launch *l, profile *into);

/** The counts of the warp's current interval, by `pc`. NULL if nobody counts. */
counts *tally_interval(const warp *w);

void tally_add(const warp *w, const instruction *in, counter which, uint64_t amount);

void tally_access(const warp_access *a, lanes in_global, lanes in_shared);

#endif
