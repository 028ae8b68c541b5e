/**
 * @file
 * A step's calls with no checks and no clock, for another program to look at.
 */
#ifndef DRIVER_WATCH_H
#define DRIVER_WATCH_H

#include "driver/options.h"
#include "driver/result.h"

/**
 * Calls the step once for each of its shapes, and appends a row that names it.
 *
 * With `o->profiled`, a profiler is on for that call alone, and a kernel that does nothing marks
 * its start. With `o->save`, input and output are left in that folder, as `x12` and `y12` for
 * size 12.
 */
void watch_step(const step *s, const options *o, result_list *results);

#endif
