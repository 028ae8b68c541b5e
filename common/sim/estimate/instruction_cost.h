/**
 * @file
 * What a PTX instruction costs a warp, once it has been compiled for the card.
 *
 * PTX is not what a card runs. A division becomes many instructions, and a `mov` usually none. So
 * each kind of instruction has the cost that it comes to on average.
 */
#ifndef SIM_ESTIMATE_INSTRUCTION_COST_H
#define SIM_ESTIMATE_INSTRUCTION_COST_H

#include "sim/machine/instruction.h"
#include "sim/public/estimate.h"

/** An SM's Tensor Core rate with `wgmma`: multiply-adds times a factor's bits. */
enum { WGMMA_BITS_PER_CYCLE = 16 * 2048 };

typedef struct {
    double instructions; /**< How many machine instructions it becomes. */
    bottleneck pipe;    /**< The part of the SM that executes it; `BY_ISSUE` if none is modelled. */
    double pipe_cycles; /**< How long it keeps `pipe` busy. */
    double latency;     /**< In cycles, until its result can be used. */
} instruction_cost;

/** A memory access is costed as a hit in L1. Misses and conflicts are added elsewhere. */
instruction_cost instruction_cost_of(const program *p, const instruction *in);

#endif
