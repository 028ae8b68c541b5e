/**
 * @file
 * `%tid.x` and the other registers that tell a thread where it is.
 */
#ifndef SIM_MACHINE_SPECIAL_REGISTERS_H
#define SIM_MACHINE_SPECIAL_REGISTERS_H

#include "sim/machine/state.h"

/** Whether the register's value differs between blocks, so that a reused warp must refill it. */
bool special_register_follows_block(int special);

void special_register_fill(const warp *w, int special, warp_register values);

#endif
