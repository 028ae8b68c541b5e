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

/** Makes fail() store its message in `*place`, as a string from format(), and not print it. */
void fail_into(const char **place);

/** What the machine could not give a program. A grader must not take that for a wrong answer. */
typedef struct {
    size_t refused_bytes; /**< The size of the last allocation that failed. 0 if none did. */
    char failure[256];    /**< What fail_machine() has said. Empty if it was not called. */
} shortage;

/** Where this program records its shortages. Point it at shared memory for a parent to read. */
extern shortage *shortages;

/** Like fail(), for a failure of the machine. Also records the message in `shortages`. */
__attribute__((noreturn, format(printf, 1, 2))) void fail_machine(const char *pattern, ...);

#ifdef __cplusplus
}
#endif

#endif
