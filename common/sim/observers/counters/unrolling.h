/**
 * @file
 * The loops that PTX still has and ptxas unrolls, and how far an address moves in each lap.
 *
 * ptxas unrolls a loop that is one straight run of instructions, if it can count its laps and no
 * `#pragma unroll 1` forbids it.
 */
#ifndef SIM_OBSERVERS_COUNTERS_UNROLLING_H
#define SIM_OBSERVERS_COUNTERS_UNROLLING_H

#include "sim/machine/instruction.h"

/** Whether `jump` is the jump back of such a loop. */
bool ends_unrolled_loop(const program *p, const instruction *jump);

/**
 * Whether it is that of a short loop whose counter has a constant step. ptxas puts a few laps of
 * that in a row, even if it cannot count them.
 */
bool ends_counted_loop(const program *p, const instruction *jump);

/** What each lap of that loop adds to the register. False if that is not a constant. */
bool iteration_step(const program *p, const instruction *jump, uint32_t reg, int64_t *step);

#endif
