/**
 * @file
 * Remembers the waits on an `mbarrier` that have waited for nothing, as the cause of a later race.
 *
 * A wait names a phase only by its parity, and ends at once if the last phase of that parity is
 * over. So it orders nothing if the thread has waited for that phase before, or if it names parity
 * 1 on a new barrier. Both are legal, and matter only if a race follows.
 */
#ifndef SIM_OBSERVERS_RACES_PHASES_H
#define SIM_OBSERVERS_RACES_PHASES_H

#include "sim/machine/access.h"

typedef struct {
    const instruction *in; /**< NULL if there has been no such wait. */
    epoch time;
    unsigned parity;
} empty_wait;

typedef struct {
    const uint8_t *mbarrier;
    uint64_t phase; /**< A parity, or the token of an arrival. */
    lanes waiters;
} passed_phase;

enum { REMEMBERED_MBARRIERS = 16 };

/** One warp's waits, since its block has started. */
typedef struct {
    const instruction *last; /**< NULL if it has not waited on any `mbarrier`. */
    empty_wait repeated, before_first_phase;
    passed_phase passed[REMEMBERED_MBARRIERS];
    unsigned passed_count;
} phase_history;

static inline bool is_mbarrier_wait(const warp_access *a)
{
    return a->kind == READS && a->in->is_uncounted && (a->in->flags & IS_ORDERED);
}

/** Records a wait that has succeeded. */
void phases_record(phase_history *h, const warp_access *wait, epoch now);

/** Whether the warp is known never to have passed a wait for that `mbarrier`. */
bool phases_lack(const phase_history *h, const uint8_t *mbarrier);

/** Advice, if an empty wait has come before the warp's access at `time`. Else NULL. */
const char *phases_cure(const phase_history *h, device *d, epoch time, bool reads);

#endif
