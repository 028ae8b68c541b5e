/**
 * @file
 * Decides which of a launch's races are reported, and when.
 *
 * One mistake makes many pairs of lines race. So a race draws no report if an earlier one of the
 * launch has had the same array or one of its lines, or if both only lack barriers.
 *
 * The first race that a missing barrier causes is mostly between lanes of one warp. Its report is
 * held back until the block ends, since only then is it known whether `__syncwarp()` is enough. In
 * global memory it is held until the launch ends, since no barrier helps if other blocks race too.
 */
#ifndef SIM_OBSERVERS_RACES_CLASH_H
#define SIM_OBSERVERS_RACES_CLASH_H

#include "sim/machine/report.h"
#include "sim/observers/races/ordering.h"
#include "sim/observers/races/phases.h"

typedef struct {
    culprit who, rival;
    const char *text;             /**< NULL if there is no report. */
    const allocation *allocation; /**< NULL for shared memory. */
} race_report;

/** What a launch remembers of its races. It starts as zeros, and lives in the launch's `memory`. */
typedef struct {
    struct judged_pair *pairs;
    struct reported_race *reported;
    size_t pair_count, reported_count;
    bool lacks_barrier; /**< A race that a barrier cures has been reported or held back. */
    race_report held;
    bool held_is_within_warp;
    phase_history *phases; /**< By the warp's slot, for as many as have waited on an `mbarrier`. */
    size_t phase_count;
} clash_log;

/** The lane's access to `e`, at the time `now`, is not in order with the `earlier` one. */
void report_clash(clash_log *log, const warp_access *a, const extent *e, unsigned lane, epoch now,
                  const access_record *earlier, bool was_write, order found);

/** Advice, if `thread` has waited with the wrong phase before its access at `time`. Else NULL. */
const char *cure_for_wrong_phase(const clash_log *log, const warp *w, uint32_t thread, epoch time,
                                 bool reads);

/** Whether the warp of `thread` has waited for some `mbarrier`, but never for this one. */
bool has_awaited_only_others(const clash_log *log, const warp *w, uint32_t thread,
                             const uint8_t *mbarrier);

/** Makes the report that was held back, unless it is to wait for other blocks and some `may_come`.
 */
void report_held_clash(clash_log *log, bool may_come);

#endif
