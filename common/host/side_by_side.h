/**
 * @file
 * Many jobs, each in a process of its own, and as many at once as there are cores.
 */
#ifndef HOST_SIDE_BY_SIDE_H
#define HOST_SIDE_BY_SIDE_H

#include <stdbool.h>
#include <stddef.h>

/**
 * Calls `job` with each number below `count`, and shows the progress under `title`. A job hands its
 * result back through memory from allocate_shared(). No more are started once `should_stop`, which
 * may be NULL, says so.
 */
void side_by_side(const char *title, size_t count, void (*job)(size_t number, const void *context),
                  const void *context, bool (*should_stop)(void));

#endif
