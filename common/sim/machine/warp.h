/**
 * @file
 * A warp: 32 lanes, each with its own place in the program.
 *
 * Of the lanes that can run, those at the lowest `pc` run together. Lanes that have diverged at a
 * branch wait for each other at its *reconvergence point*, which is its post-dominator. Either rule
 * alone would give right results, but it takes both to group the lanes as hardware does.
 */
#ifndef SIM_MACHINE_WARP_H
#define SIM_MACHINE_WARP_H

#include "sim/machine/state.h"

/** Zeroed storage for `count` registers. Free it with free(). */
warp_register *storage_allocate(size_t count);

void warp_create(warp *w, block *b, unsigned index);
void warp_destroy(warp *w);

/** Resets the warp to the kernel's start, for the block that is starting in its slot. */
void warp_start(warp *w);

/**
 * Runs until every lane has ended, waits at a barrier, or has yielded. Returns false if the launch
 * must pause before that. The next call then goes on from there.
 */
bool warp_run(warp *w);

/** Like warp_run() for all of the block's warps, but the lanes at the lowest instruction go first.
 */
void warps_run_in_lockstep(block *b);

#endif
