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

/** With this one, a script says that something optional is not installed. Its first line says what.
 */
enum { EXIT_LACKS_A_PACKAGE = 3 };

/** Prints `error: ` and the message, and exits with `status`. */
__attribute__((noreturn, format(printf, 2, 3))) void fail(int status, const char *format, ...);

/** Makes fail() leave its message in `buffer` instead of printing it. */
void fail_into(char *buffer, size_t size);

#ifdef __cplusplus
}
#endif

#endif
