/**
 * @file
 * What the files that stand in for the CUDA runtime share: its error state.
 *
 * A call's error is kept for `cudaGetLastError`, in each host thread. A fault in a kernel is not
 * the launch's error. As on a GPU it is that of every later call, so those end with
 * `lasting_error`.
 */
#ifndef SIM_RUNTIME_RUNTIME_H
#define SIM_RUNTIME_RUNTIME_H

#include "sim/machine/lock.h"
#include "sim/machine/report.h"

#include <cuda_runtime_api.h>

/** Keeps an error for `cudaGetLastError`, and returns it. */
cudaError_t record(cudaError_t error);

/** Reports a mistake in a call, and then does the same. */
#define REFUSE(error, ...) (report_problem(__VA_ARGS__), record(error))

/** How often `cudaDeviceReset` has been called. */
extern unsigned device_resets;

#endif
