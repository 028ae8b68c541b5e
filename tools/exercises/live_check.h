/**
 * @file
 * A check of a workspace's file that runs in the background, so that a newer save can cancel it.
 */
#ifndef TOOLS_EXERCISES_LIVE_CHECK_H
#define TOOLS_EXERCISES_LIVE_CHECK_H

#include "exercises/submission.h"

#include <sys/types.h>

typedef struct {
    grader grader;
    pid_t process; /**< 0 if no check is running. */
    FILE *output;  /**< Holds what the check prints until it has ended. */
} live_check;

/** Builds the grader. Each check will write its replay to that page. */
live_check live_check_prepare(const char *replay);

/** Cancels any check that is running, and starts one of the exercise's file. */
void live_check_begin(live_check *c, const exercise *e);

void live_check_cancel(live_check *c);

/** The values are the exit statuses of a check's process. */
typedef enum { HAS_PASSED, HAS_FAILED, HAS_NOT_RUN } live_result;

/** True once for each check that has run to its end, whose report it then prints. */
bool live_check_has_ended(live_check *c, live_result *result);

#endif
