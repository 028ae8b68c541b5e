/**
 * @file
 * What a confined program and the processes that it has started are using at this moment.
 */
#ifndef TOOLS_EXERCISES_USAGE_H
#define TOOLS_EXERCISES_USAGE_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    unsigned processes;
    double cpu_seconds; /**< Includes the time of children that have ended and been waited for. */
    bool wants_to_run;  /**< Some process is running, or waits only for a core or for the disk. */
} group_usage;

group_usage usage_of_group(pid_t group);

/** The space that a folder takes on its disk. */
size_t usage_of_folder(const char *folder);

#endif
