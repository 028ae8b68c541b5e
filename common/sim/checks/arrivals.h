/**
 * @file
 * Finds barriers and collectives that not all of their threads reach.
 *
 * Hardware counts a thread that has ended as arrived, so returning early is legal. In a kernel
 * with no `return`, a thread that is missing has gone *round* the barrier, and that is a bug.
 */
#ifndef SIM_CHECKS_ARRIVALS_H
#define SIM_CHECKS_ARRIVALS_H

#include "sim/machine/warp.h"

/** Just before a block's barrier lets its threads go. `leader` is one of the warps at it. */
void check_barrier_arrivals(block *b, const warp *leader);

/** Just before a collective runs for `group`. */
void check_collective_arrivals(warp *w, lanes group, lanes mask);

/** For a cluster that has stopped advancing: a fault, unless one of its threads polls. */
void check_for_deadlock(cluster *c);

#endif
