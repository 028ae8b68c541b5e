/**
 * @file
 * What is said of a race with asynchronous work. Each report names the wait or fence that it lacks.
 */
#ifndef SIM_OBSERVERS_RACES_ASYNC_REPORTS_H
#define SIM_OBSERVERS_RACES_ASYNC_REPORTS_H

#include "sim/observers/races/clash.h"
#include "sim/observers/races/proxy_fences.h"

/** What is remembered of an ::async_work, for as long as its cluster runs. */
typedef struct {
    async_work work;
    access_record start;
    epoch read_at, ended_at; /**< 0 until a wait has shown it. */
} work_record;

/** One side of a race: the access that is being made. */
typedef struct {
    const clash_log *log;
    const warp_access *access;
    const extent *extent;
    const warp *warp; /**< The warp that lacks the order. A `wgmma` has four. */
    unsigned piece;   /**< The lane of `access`. */
    epoch now;
} async_clash;

/** The access uses memory that a copy fills. */
void report_unfinished_fill(const async_clash *c, const work_record *copy);

/** The access writes what `reader` reads. `was_filled` if anything had written that before. */
void report_unfinished_read(const async_clash *c, const work_record *reader, bool was_filled);

/** The access is asynchronous, and not ordered after a thread's. */
void report_unordered_thread(const async_clash *c, const access_record *earlier, bool was_filled);

void report_missing_proxy_fence(const async_clash *c, const access_record *write,
                                fence_finding found);

/** The access is a `wgmma`'s, whose descriptor has another swizzle than the copy's map. */
void report_other_swizzle(const async_clash *c, const work_record *copy);

/** The copy is not ordered after `init`, the initialisation of its `mbarrier`. */
void report_unready_mbarrier(const async_work *copy, const access_record *init);

#endif
