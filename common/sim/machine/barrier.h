/**
 * @file
 * Letting threads go on once those that they wait for have come. Ended threads count as having
 * come.
 */
#ifndef SIM_MACHINE_BARRIER_H
#define SIM_MACHINE_BARRIER_H

#include "sim/machine/warp.h"

/** A barrier's `mode`: what it computes from the threads' predicates. */
enum { BARRIER_COUNT, BARRIER_AND, BARRIER_OR, BARRIER_PLAIN };

/** A barrier's flag: its predicate is written `!p`. */
enum { BARRIER_NEGATES = 1 };

/** True if the block's threads were all at a barrier. A block that can never go on is a fault. */
bool barrier_release(block *b);

/** Runs each shuffle, vote or `__syncwarp` whose lanes are all there. */
void collectives_release(warp *w);

#endif
