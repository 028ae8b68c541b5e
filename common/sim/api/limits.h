/**
 * @file
 * A kernel's limits, and whether a launch keeps to them.
 *
 * They follow from the card, from the registers that ptxas gave the kernel, and from what the
 * program has opted in to. Launches and the occupancy calls both ask here, and so agree.
 */
#ifndef SIM_API_LIMITS_H
#define SIM_API_LIMITS_H

#include "sim/machine/state.h"

size_t max_dynamic_shared(const kernel *k);

/** The most threads in a block: the kernel's `__launch_bounds__`, or else the card's limit. */
size_t max_threads(const kernel *k);

/** How many of its blocks an SM holds at once. */
int occupancy(const kernel *k, size_t threads, size_t dynamic_shared_bytes);

unsigned max_cluster_blocks(const kernel *k);

typedef struct {
    sim_error error; /**< `SIM_SUCCESS` if nothing is refused. */
    const char *cause;
} refusal;

/** Whether a card would refuse to launch the kernel with those sizes. */
refusal limits_check(const kernel *k, const launch_config *c);

#endif
