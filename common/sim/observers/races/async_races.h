/**
 * @file
 * Finds races with the asynchronous work of TMA and `wgmma`, and missing proxy fences.
 *
 * A thread's access happens at one moment, but such work lasts from its start until a wait covers
 * it. So it must start after the accesses before it, and those after it must follow its wait. For
 * each chunk of shared memory, this keeps the last copy into it and the work that has read it
 * since. The threads' own accesses stay in the block's ::shadow.
 */
#ifndef SIM_OBSERVERS_RACES_ASYNC_RACES_H
#define SIM_OBSERVERS_RACES_ASYNC_RACES_H

#include "sim/observers/races/clash.h"

typedef struct async_races async_races;

/** NULL if the launch's program starts no such work. */
async_races *async_races_create(const launch *l, ordering *o, const clash_log *log);
void async_races_free(async_races *self);

void async_races_start_cluster(async_races *self, const cluster *c);
void async_races_pass_fence(async_races *self, const warp *w, const instruction *in, lanes active);

/** `of_receiver` is the shadow of the block that the work fills, or NULL. */
void async_races_start_work(async_races *self, const async_work *work, shadow *of_receiver);
void async_races_finish_reads(async_races *self, const async_work *work);
void async_races_finish_work(async_races *self, const async_work *work);

/** Checks and records an access to the shared array `e`, by threads or by asynchronous work. */
void async_races_check(async_races *self, const warp_access *a, const extent *e, lanes these,
                       shadow *s);

/** Checks that a proxy fence follows `write`, the last one to what a piece of a copy touches. */
void async_races_check_fence(async_races *self, const warp_access *a, const extent *e,
                             unsigned piece, const access_record *write);

#endif
