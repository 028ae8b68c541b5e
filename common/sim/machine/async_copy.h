/**
 * @file
 * `cp.async`. A copy lands only at its wait, so that a missing wait cannot go unnoticed.
 */
#ifndef SIM_MACHINE_ASYNC_COPY_H
#define SIM_MACHINE_ASYNC_COPY_H

#include "sim/machine/state.h"

/**
 * Copies `mode` bytes from global memory at `b + second_offset` to shared memory at `a + offset`.
 * Only the first `c` bytes are read; the rest become zero.
 */
executor async_copy_start;

/** Closes the group of the copies that have been started since the last commit. */
executor async_copy_commit;

/** Lands all committed groups except the newest few, whose number is in register `a`. */
executor async_copy_wait;

/** Lands every copy that the `active` lanes have started, committed or not. */
void async_copy_land_all(warp *w, lanes active);

#endif
