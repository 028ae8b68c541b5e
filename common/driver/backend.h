/**
 * @file
 * All that differs between a program linked for the GPU and one linked for the simulator.
 */
#ifndef DRIVER_BACKEND_H
#define DRIVER_BACKEND_H

#include "driver/track.h"
#include "timing/timing.h"

/** True in the simulator, whose device memory is host memory and whose kernels have no time. */
extern const bool backend_is_simulated;

/** How much work suits a kernel here. */
extern const budget backend_budget;

/** The cause of the last error, where the backend knows more than its code. Else NULL. */
const char *backend_fault_report(void);

/** Times work that is queued on the default stream. NaN in the simulator. */
timing backend_time(void (*work)(const void *context), const void *context);

/** Times a baseline on device operands. NaN where it is not available. */
timing backend_time_baseline(baseline which, const problem *p, const operands *o);

#endif
