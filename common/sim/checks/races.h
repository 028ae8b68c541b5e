/**
 * @file
 * Finds races, reads of shared memory that nothing wrote, and uses of a copy that has not landed.
 *
 * Two accesses race if they touch the same byte, one writes, and nothing orders them. That is
 * judged by the synchronisation that the program has, not by the order that they happened to run
 * in.
 */
#ifndef SIM_CHECKS_RACES_H
#define SIM_CHECKS_RACES_H

#include "sim/machine/access.h"

/** Checks some lanes of an access, which all lie in `e`, and leaves their footprints. */
void check_races(const warp_access *a, const extent *e, lanes these);

/**
 * At a barrier or the block's end it is too late for the missing write, so the read is
 * reported.
 */
void report_unwritten_read(block *b);

#endif
