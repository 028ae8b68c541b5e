/**
 * @file
 * A warp: 32 lanes, each with its own place in the program.
 *
 * Of the lanes that can run, those at the lowest `pc` run together. Lanes that a branch has parted
 * wait for each other at its *reconvergence point*, which is its post-dominator. Hardware groups
 * its lanes in the same way, and either rule alone would give right results with wrong groups.
 */
#ifndef SIM_MACHINE_WARP_H
#define SIM_MACHINE_WARP_H

#include "sim/machine/state.h"

/** Zeroed places for registers. Use free(). */
warp_register *storage_allocate(size_t count);

void warp_create(warp *w, block *b, unsigned index);
void warp_destroy(warp *w);

/** Readies it for the block's current index. */
void warp_start(warp *w);

/**
 * Runs until every lane has ended, waits at a barrier, or has yielded. Returns false if the launch
 * must pause before that. The next call then goes on from there.
 */
bool warp_run(warp *w);

#endif
