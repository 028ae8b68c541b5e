/**
 * @file
 * Launches and transfers whose time is wanted. Mostly their results are not, and a sample will do.
 */
#ifndef SIM_RUNTIME_SAMPLING_H
#define SIM_RUNTIME_SAMPLING_H

#include "sim/machine/heap.h"
#include "sim/machine/state.h"

/** Runs a sample of the launch, and adds its estimate to the profile in ::sim_settings, if any. */
cudaError_t sampling_run(launch l, int blocks_per_sm);

/** The same from all of its blocks, with its own observers. Those include the estimate's. */
cudaError_t sampling_run_whole(launch l, int blocks_per_sm);

/**
 * Notes a copy or, without `is_copy`, a memset. NULL stands for the host's ordinary memory. Returns
 * whether the bytes are worth moving.
 */
bool sampling_note_transfer(allocation *to, allocation *from, size_t bytes, bool is_copy);

#endif
