/**
 * @file
 * What can be known about a program's values without running it.
 *
 * PTX gives nearly every value a register of its own, so these analyses ignore the order of the
 * instructions and lose little.
 */
#ifndef SIM_PTX_DATAFLOW_H
#define SIM_PTX_DATAFLOW_H

#include "sim/ptx/program.h"

/** Sets every instruction's `steers` and `unused_results`. */
void dataflow_mark_uses(program *p);

/** The lowest bits of a value, as far as they are the same in every thread at all times. */
typedef struct {
    uint8_t known; /**< A mask. */
    uint8_t value;
} low_bits_fact;

/** One for each row. Free it after use. */
low_bits_fact *dataflow_low_bits(const program *p);

/** Whether the instruction assigns to that row. */
bool instruction_writes(const instruction *in, uint32_t row_number);

#endif
