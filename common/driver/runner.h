/**
 * @file
 * Takes one step through its edge shapes, its checks and its timing.
 */
#ifndef DRIVER_RUNNER_H
#define DRIVER_RUNNER_H

#include "driver/options.h"
#include "driver/result.h"

/** Appends a row for each of the step's shapes. Whatever the step does, this returns. */
void run_step(const step *s, const options *o, result_list *results);

#endif
