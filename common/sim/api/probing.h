/**
 * @file
 * Launches and transfers while the device's setting `probe` is set. See public/probe.h.
 */
#ifndef SIM_API_PROBING_H
#define SIM_API_PROBING_H

#include "sim/machine/state.h"

/** Runs a few blocks of the launch, and notes how far they reach into each array. */
void probing_run(device *d, const launch_config *config);

/** Notes that a copy or memset reads or writes `bytes` bytes at `start`, which may be on the host.
 */
void probing_note_transfer(device *d, uint64_t start, size_t bytes, bool writes);

#endif
