/**
 * @file
 * A page for each student, with all that `check` would have told them. It names no other student.
 */
#ifndef TOOLS_CLASS_FEEDBACK_H
#define TOOLS_CLASS_FEEDBACK_H

#include "class/class.h"

/** Call it before the grading: ends the program if a page could not be written, or would destroy a
 * file. */
void feedback_check(const char *folder, const class_work *c, char *const *command_line);

void feedback_write(const char *folder, const class_work *c, const points_table *t);

#endif
