/**
 * @file
 * What a PTX instruction costs a warp, once it has been compiled for the card.
 *
 * PTX is not what a card runs. A division becomes many instructions, and a `mov` usually none. So
 * each kind has a weight, which is what it comes to on average.
 */
#ifndef SIM_ESTIMATE_INSTRUCTION_COST_H
#define SIM_ESTIMATE_INSTRUCTION_COST_H

#include "sim/machine/instruction.h"
#include "sim/public/estimate.h"

typedef struct {
    double instructions; /**< Of the card's own. */
    bottleneck pipe;     /**< What it needs besides being issued. */
    double pipe_cycles;  /**< For which it keeps that part of the SM busy. */
    double latency;      /**< In cycles, until its result can be used. */
} instruction_cost;

/** An access costs what it would if L1 answered it. What its addresses add is not in here. */
instruction_cost instruction_cost_of(const program *p, const instruction *in);

#endif
