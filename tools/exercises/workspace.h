/**
 * @file
 * A student's own files, and how far each has come.
 *
 * They are in `exercises/`, or in `$COURSE_EXERCISES`. Beside a file that has passed lies a hidden
 * copy of it, so a later change shows, and the version that passed is not lost.
 */
#ifndef TOOLS_EXERCISES_WORKSPACE_H
#define TOOLS_EXERCISES_WORKSPACE_H

#include "exercises/catalogue.h"
#include "toolchain/build.h"

typedef enum { NOT_STARTED, STARTED, CHANGED_SINCE_PASSING, PASSED } standing;

/**
 * The exercises of a day, a track, a step or an instructor's folder. Ends the program if there is
 * none.
 */
exercise_range select_exercises(const char *typed);

/** The name of its file, such as `03_padding.cu`. */
const char *workspace_name(const exercise *e);

/** Where its file is, or would be. */
const char *workspace_file(const exercise *e);

/** The folder of all the student's files, if `file` is the exercise's file in it. Else NULL. */
const char *workspace_folder_of(const exercise *e, const char *file);

/** In a handout, the exercise that must pass before this one can be started. Else NULL. */
const exercise *workspace_awaited(const exercise *e);

/** Writes the starter. False if there is a file already, which is then left as it is. */
bool workspace_start(const exercise *e);

standing workspace_standing(const exercise *e);

/** Notes that the file passes as it is now. */
void workspace_mark_passed(const exercise *e);

/** The first that has not passed, after `e` or from the beginning for NULL. NULL if all have. */
const exercise *workspace_next(const exercise *e);

#endif
