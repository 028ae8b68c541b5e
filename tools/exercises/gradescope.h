/**
 * @file
 * Grades as the `results.json` of Gradescope's autograder: a test of one point for each exercise.
 */
#ifndef TOOLS_EXERCISES_GRADESCOPE_H
#define TOOLS_EXERCISES_GRADESCOPE_H

#include "exercises/submissions.h"

void gradescope_write(const char *file, const submission_list *list);

#endif
