/**
 * @file
 * Ending a program with a reason.
 */
#ifndef HOST_FAIL_H
#define HOST_FAIL_H

#include "host/exit_status.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Prints `error: ` and the message, and exits with `status`. */
__attribute__((noreturn, format(printf, 2, 3))) void fail(int status, const char *pattern, ...);

/** Makes fail() leave its message at `place`, as a string of format(), and not print it. */
void fail_into(const char **place);

/** What the machine could not give a program. A grader must not take that for a wrong answer. */
typedef struct {
    size_t refused_bytes; /**< Of the last request for memory that failed. 0 if none did. */
    char failure[256];    /**< What fail_machine() has said. Empty if it was not called. */
} shortage;

/** Where this program notes its shortages. It may be pointed at memory that a parent reads. */
extern shortage *shortages;

/** Like fail(), when it is the machine that has failed. */
__attribute__((noreturn, format(printf, 1, 2))) void fail_machine(const char *pattern, ...);

#ifdef __cplusplus
}
#endif

#endif
