/**
 * @file
 * Ending a program with a reason.
 */
#ifndef HOST_FAIL_H
#define HOST_FAIL_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Exit statuses, beside 0 for "all passed". */
enum { EXIT_FAILED = 1, EXIT_BAD_INPUT = 2 };

/** For a full disk or the like. Like bad input, it is no verdict, and so has the same status. */
enum { EXIT_MACHINE_FAILED = EXIT_BAD_INPUT };

/** With this one, a script says that something optional is not installed. Its first line says what.
 */
enum { EXIT_LACKS_A_PACKAGE = 3 };

/** Prints `error: ` and the message, and exits with `status`. */
__attribute__((noreturn, format(printf, 2, 3))) void fail(int status, const char *format, ...);

/** Makes fail() leave its message in `buffer` instead of printing it. */
void fail_into(char *buffer, size_t size);

/** What the machine could not give a program. A grader must not take that for a wrong answer. */
typedef struct {
    size_t refused_bytes; /**< Of the last request for memory that failed. 0 if none did. */
    char failure[256];    /**< What fail_machine() has said. Empty if it was not called. */
} shortage;

/** Where this program notes its shortages. It may be pointed at memory that a parent reads. */
extern shortage *shortages;

/** Like fail(), when it is the machine that has failed. */
__attribute__((noreturn, format(printf, 1, 2))) void fail_machine(const char *format, ...);

#ifdef __cplusplus
}
#endif

#endif
