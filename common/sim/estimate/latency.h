/**
 * @file
 * How long a block would take with an SM to itself: the time for which its warps wait for results.
 *
 * Each warp's history is replayed with a clock. An instruction starts when its operands are ready.
 * The compiler moves independent instructions past those that wait, but only within a *region*,
 * which ends at a loop's jump back, at a barrier and at a long branch. So a thread with eight loads
 * in a row waits once, and one with a load in each of eight iterations waits eight times, unless
 * the compiler unrolls that loop.
 */
#ifndef SIM_ESTIMATE_LATENCY_H
#define SIM_ESTIMATE_LATENCY_H

#include "sim/estimate/demand.h"
#include "sim/estimate/history.h"

/** In cycles, if the SM's parts were never busy with other warps. */
typedef struct {
    double average, longest;
} block_time;

/** Each wait is added to the demand of the instruction whose result was late. */
block_time latency_of_blocks(const workload *w, const history *h);

#endif
