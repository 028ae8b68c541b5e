/**
 * @file
 * How atomics take turns, in L2 and in shared memory.
 *
 * L2 is cut into slices, each of which updates one sector in a turn. Lanes that aim at one word
 * need a turn each. Four neighbouring lines, a *stripe*, belong to one slice, so a launch cannot be
 * faster than the turns on its busiest stripe.
 */
#ifndef SIM_ESTIMATE_ATOMICS_H
#define SIM_ESTIMATE_ATOMICS_H

#include "sim/estimate/line_table.h"
#include "sim/machine/access.h"

typedef struct {
    line_table stripes;
    /** The turns on the busiest stripe that is not contended, and on the busiest that is. */
    double most_private_turns, most_contended_turns;
} atomic_load;

/** Adds the global atomics of the lanes `members` to `load`, and returns the turns they take. */
double atomics_add_global(atomic_load *load, const warp_access *a, lanes members);

/** The cycles for which the shared-memory atomics of the lanes `members` keep L1 busy. */
double atomics_shared_cycles(const warp_access *a, lanes members);

#endif
