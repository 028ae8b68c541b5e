/**
 * @file
 * Detects trouble with the machine, such as a full disk, which must never fail a submission.
 */
#ifndef TOOLS_EXERCISES_HEALTH_H
#define TOOLS_EXERCISES_HEALTH_H

#include "host/text.h"

/** What a submission may use. */
#define MAX_MEMORY_BYTES ((size_t)4 << 30)
#define MAX_FILE_BYTES ((size_t)64 << 20)
#define MAX_FOLDER_BYTES ((size_t)256 << 20)

typedef struct {
    size_t oom_kills; /**< The kernel's count of out-of-memory kills at health_begin(). */
    /** What was last seen to be wrong with the machine. NULL if nothing was. */
    const char *trouble;
} health;

health health_begin(void);

/** Quickly checks the free space on the disk of `folder`. Call it often while a program runs. */
void health_look(health *h, const char *folder);

/** After a submission has failed: what was or still is wrong with the machine. Empty if nothing. */
const char *health_conclude(health *h, const char *folder);

/** Whether the machine can give a program all the memory that it may use. */
bool health_has_memory(void);

/** How many times slower this machine is than the time limits assume. At least 1. */
unsigned health_slowness(void);

#endif
