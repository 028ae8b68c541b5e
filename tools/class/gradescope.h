/**
 * @file
 * Grades as the `results.json` of Gradescope's autograder: a test of one point for each exercise.
 */
#ifndef TOOLS_CLASS_GRADESCOPE_H
#define TOOLS_CLASS_GRADESCOPE_H

#include "class/points.h"
#include "exercises/submissions.h"

void gradescope_write(const char *file, const submission_list *list, const points_table *t);

#endif
