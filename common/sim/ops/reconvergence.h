/**
 * @file
 * Finds each branch's *reconvergence point*, where the lanes that diverge there meet again.
 *
 * That is the first instruction that lies on every path from the branch to the routine's end. Lanes
 * that get there early wait for the others, as a GPU's do, so that the counters see whole warps
 * again.
 */
#ifndef SIM_OPS_RECONVERGENCE_H
#define SIM_OPS_RECONVERGENCE_H

#include "sim/machine/instruction.h"

/** Sets `post_dominator`, `reconvergence_pc` and `is_reconvergence_point` in one routine. */
void program_find_reconvergence(program *p, const routine *r);

#endif
