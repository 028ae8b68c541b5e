/**
 * @file
 * A *warpgroup*: four warps of a block, the first of which has an index that is a multiple of 4.
 *
 * All its 128 threads must run each `wgmma` instruction and each `setmaxnreg` together (PTX manual,
 * "Warpgroup"). So warp.c parks the lanes that reach one. Once all are there, the instruction's
 * executor is called once, with the first warp.
 */
#ifndef SIM_MACHINE_WARPGROUP_H
#define SIM_MACHINE_WARPGROUP_H

#include "sim/machine/state.h"

enum { WARPGROUP_WARPS = 4, WARPGROUP_THREADS = WARPGROUP_WARPS * WARP_SIZE };

/** The flag of `setmaxnreg.inc`, which also waits until its block has enough spare registers. */
enum { TAKES_REGISTERS = FIRST_FREE_FLAG };

/** The instruction at which a warp of a complete warpgroup waits. */
static inline const instruction *warpgroup_instruction(const warp *w)
{
    return instruction_at(w, 0);
}

/** Runs the instruction of each warpgroup that can go on, and returns whether there was one. */
bool warpgroups_release(block *b);

/** `setmaxnreg`, whose `mode` is the new count. */
executor warpgroup_set_registers;

/** For a deadlocked cluster: if some of its lanes wait at such an instruction, faults with why. */
void warpgroup_explain_deadlock(const cluster *c);

#endif
