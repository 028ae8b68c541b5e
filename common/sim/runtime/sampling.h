/**
 * @file
 * Launches and transfers when only their time is wanted, and not their results.
 */
#ifndef SIM_RUNTIME_SAMPLING_H
#define SIM_RUNTIME_SAMPLING_H

#include "sim/machine/heap.h"
#include "sim/machine/state.h"

/** Runs a sample of the launch, and adds its estimate to the profile in ::sim_settings, if any. */
cudaError_t sampling_run(launch l, int blocks_per_sm);

/**
 * Notes a copy or, without `is_copy`, a memset. NULL stands for the host's ordinary memory. Returns
 * whether the bytes are worth moving.
 */
bool sampling_note_transfer(allocation *to, allocation *from, size_t bytes, bool is_copy);

#endif
