/**
 * @file
 * Whether the machine was fit to grade. A file that fails on one that was not has no grade.
 */
#ifndef TOOLS_EXERCISES_HEALTH_H
#define TOOLS_EXERCISES_HEALTH_H

#include "host/text.h"

/** What a student's file may use. */
#define MAX_MEMORY_BYTES ((size_t)4 << 30)
#define MAX_FILE_BYTES ((size_t)64 << 20)
#define MAX_FOLDER_BYTES ((size_t)256 << 20)

typedef struct {
    size_t oom_kills;    /**< How many processes the kernel had ended for memory at the start. */
    const char *trouble; /**< The first thing that was seen to be wrong. Empty if nothing was. */
} health;

health health_begin(void);

/** Takes a quick look at the disk that `folder` is on. Call it often while a program works there.
 */
void health_look(health *h, const char *folder);

/** After a failure: what has been or still is wrong with the machine. Empty if nothing. */
const char *health_conclude(health *h, const char *folder);

/** Whether the machine can give a program all the memory that it may use. */
bool health_has_memory(void);

/** How many times longer this machine takes than those that the limits of time are for. From 1. */
unsigned health_slowness(void);

#endif
