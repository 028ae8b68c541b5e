/**
 * @file
 * When a block's bulk copies and `wgmma` end, and so how long its warps wait for them.
 *
 * latency.h replays the warps' instructions, and asks here at each one that starts or awaits such
 * work. An SM has one TMA, which moves one copy after another. Each of its four Tensor Cores serves
 * one warp of every warpgroup. An `mbarrier`'s phase ends with the last of its arrivals and copies.
 */
#ifndef SIM_ESTIMATE_PIPELINE_H
#define SIM_ESTIMATE_PIPELINE_H

#include "sim/estimate/demand.h"
#include "sim/estimate/history.h"
#include "sim/machine/async_work.h"

enum { REMEMBERED_GROUPS = 16 };

/** When each of a warp's last groups ends. */
typedef struct {
    double ends[REMEMBERED_GROUPS];
    unsigned committed;
} group_times;

/** All times are in cycles from the block's start. It starts as zeros, but for its `workload`. */
typedef struct {
    const workload *workload;
    double loads_end, stores_end, products_end[SCHEDULERS];
    double phase_ends[PHASE_SLOTS];
    group_times products[MAX_BLOCK_THREADS / WARP_SIZE], stores[MAX_BLOCK_THREADS / WARP_SIZE];
} pipeline;

/** The warp gives that signal at the time `now`. Returns when the warp can go on. */
double pipeline_signal(pipeline *p, const signal_record *s, double now);

/** The same for an instruction that starts a `wgmma`, or commits or awaits a group of either kind.
 */
double pipeline_step(pipeline *p, unsigned warp_index, const instruction *in, double now);

#endif
