/**
 * @file
 * The workspace: the folder of a student's submissions, and how far each has come.
 *
 * It is `exercises/`, or `$COURSE_EXERCISES`. Beside a submission that has passed lies a hidden
 * copy of it, so a later change shows, and the version that passed is not lost. In an exercise with
 * levels, so does a copy of the last version that was good, and of the last that was best.
 */
#ifndef TOOLS_EXERCISES_WORKSPACE_H
#define TOOLS_EXERCISES_WORKSPACE_H

#include "exercises/catalogue.h"
#include "toolchain/build.h"

typedef enum { NOT_STARTED, STARTED, CHANGED_SINCE_PASSING, PASSED } standing;

/** The exercises of a day, a track, a step, challenges or a custom problem. Ends the program if
 * none. */
exercise_range select_exercises(const char *typed);

/** The name of the exercise's file in the workspace, such as `03_padding.cu`. */
const char *workspace_name(const exercise *e);

const char *workspace_folder(void);

/** The path of the exercise's file from the workspace on, such as `day17/transpose/03_padding.cu`.
 */
const char *workspace_path(const exercise *e);

/** A hidden file beside the exercise's, such as `.03_padding.cu.passed`. */
const char *workspace_hidden_file(const exercise *e, const char *extension);

/** The path of the exercise's file in the workspace, whether or not it exists. */
const char *workspace_file(const exercise *e);

/** The workspace's path, if `file` is the workspace's submission for `e`. Else NULL. */
const char *workspace_folder_of(const exercise *e, const char *file);

/** In a handout, the exercise that must pass before this one can be started. Else NULL. */
const exercise *workspace_awaited(const exercise *e);

/** Writes the starter. False if there is a file already, which is then left as it is. */
bool workspace_start(const exercise *e);

standing workspace_standing(const exercise *e);

/** Records that the submission passes, by making its hidden copies. */
void workspace_mark_passed(const exercise *e, level reached);

/** The highest level that any version of the submission has reached. */
level workspace_level(const exercise *e);

/**
 * The first exercise after `e` that has not passed, wrapping round at the end. If `e` is NULL, the
 * search starts at the beginning. After a challenge it looks among the challenges. An optional
 * track comes last, unless `e` is in it. Returns NULL if all have passed.
 */
const exercise *workspace_next(const exercise *e);

/**
 * The exercise whose file was saved last or, if that has passed or there is none, the next. NULL if
 * all have passed.
 */
const exercise *workspace_current(void);

#endif
