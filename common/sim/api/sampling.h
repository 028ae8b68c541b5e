/**
 * @file
 * Launches and transfers whose time is wanted and whose results are not, so that a sample will do.
 */
#ifndef SIM_API_SAMPLING_H
#define SIM_API_SAMPLING_H

#include "sim/machine/state.h"

/** Runs a sample of the launch, and adds its estimate to the device's profile, if there is one. */
void sampling_run(device *d, const launch_config *config);

/**
 * Notes a copy or, without `is_copy`, a memset. A NULL allocation is the host's ordinary memory.
 * Returns false if the copy can be skipped: it is large, and neither side holds computed values.
 */
bool sampling_note_transfer(device *d, allocation *to, allocation *from, size_t bytes,
                            bool is_copy);

#endif
