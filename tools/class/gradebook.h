/**
 * @file
 * The file that Canvas and Moodle import: a row for each student, and a column for each exercise.
 *
 * Canvas knows a student by the first five columns, whose headings and order it prescribes. Moodle
 * lets the teacher choose the column, and knows a student by the email address, ID number or
 * username.
 */
#ifndef TOOLS_CLASS_GRADEBOOK_H
#define TOOLS_CLASS_GRADEBOOK_H

#include "class/class.h"

/** Leaves out the students with a `mismatch`: Moodle refuses a file with an unknown user, and a
 * zero might be unjust. */
void gradebook_write(const char *file, const class_work *c, const points_table *t);

#endif
