/**
 * @file
 * Takes one step through its edge shapes, its checks and its timing.
 */
#ifndef DRIVER_RUNNER_H
#define DRIVER_RUNNER_H

#include "driver/options.h"
#include "driver/result.h"

/**
 * Appends a row for each of the step's shapes. Whatever the step does, this returns.
 * What the counters show beyond the row goes to `details`, unless that is NULL.
 */
void run_step(const step *s, const options *o, result_list *results, FILE *details);

/** No checks and no clock: the same few launches on either backend, for a profiler to watch. */
void launch_step_once(const step *s, const options *o);

#endif
