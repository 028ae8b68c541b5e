/**
 * @file
 * Calls of device functions. Each lane has a stack of its own, so lanes may diverge inside a call.
 *
 * A function has one set of registers, however often it is active. So a call saves the lane's
 * values of them, and the return puts those back, which is what makes recursion work.
 */
#ifndef SIM_MACHINE_CALL_H
#define SIM_MACHINE_CALL_H

#include "sim/machine/state.h"

/** Passes the arguments, and moves the lanes to the function's first instruction. */
void call_enter(warp *w, const instruction *in, lanes active);

/** Passes the results, and moves the lanes back. Returns the lanes that have left the kernel. */
lanes call_return(warp *w, lanes active);

/** Frees the stacks of lanes that end without returning. */
void call_forget(warp *w, lanes ending);

#endif
