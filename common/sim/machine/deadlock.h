/**
 * @file
 * Telling a launch that can never go on from one that is only slow.
 *
 * The simulator is deterministic. So if all running threads are where they were some turns ago,
 * with the same values, and nothing has been written in between, they will go round for ever.
 */
#ifndef SIM_MACHINE_DEADLOCK_H
#define SIM_MACHINE_DEADLOCK_H

#include "sim/machine/state.h"

/** What deadlock_find() keeps between calls. It starts as zeros. */
typedef struct {
    uint64_t writes, fingerprint;
    uint64_t idle_rounds;
} deadlock_watch;

/**
 * Call it whenever every running cluster has had a turn. Returns NULL, or a warp that waits in vain
 * if the launch cannot go on by itself.
 */
const warp *deadlock_find(const launch *l, deadlock_watch *watch);

/** Reports the deadlock and ends the launch. `unstarted` blocks have had no room to start. */
_Noreturn void deadlock_report(const warp *waiter, uint64_t unstarted);

#endif
