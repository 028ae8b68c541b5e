/**
 * @file
 * Tells a student how far their workspace has come, and what comes next.
 */
#ifndef TOOLS_EXERCISES_PROGRESS_REPORT_H
#define TOOLS_EXERCISES_PROGRESS_REPORT_H

#include "exercises/exercise.h"

/** Prints a line for each exercise and each challenge. */
void progress_print(void);

/** Prints the command that comes next, now that `passed` has passed. */
void progress_print_next(const exercise *passed);

/** If that guided exercise was the last open one of its day, points to the day's challenges. */
void progress_print_challenges(const exercise *passed);

#endif
