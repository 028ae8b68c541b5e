/**
 * @file
 * From the sample's traffic to what the whole grid asks of L1, L2 and DRAM.
 *
 * The same launch is assumed to have just run, as in a benchmark. So arrays that fit in L2 together
 * are found there, and larger ones are not.
 */
#ifndef SIM_ESTIMATE_CACHES_H
#define SIM_ESTIMATE_CACHES_H

#include "sim/estimate/demand.h"
#include "sim/estimate/traffic.h"

/** Adds to each instruction's demand what it asks of the caches, of DRAM and of atomics. */
void caches_add_demands(const workload *w, const traffic *t);

#endif
