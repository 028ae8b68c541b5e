/**
 * @file
 * Grades many submissions: on every core at once, and then on the GPU one at a time.
 */
#ifndef TOOLS_EXERCISES_SUBMISSIONS_H
#define TOOLS_EXERCISES_SUBMISSIONS_H

#include "exercises/submission.h"

typedef struct {
    submission *items;
    size_t count;
} submission_list;

/** A zeroed array of submissions, in memory that the grading processes share. */
submission *submissions_allocate(size_t count);

/**
 * Grades all submissions and, unless `gpu` is NULL, times those whose results are right. On Ctrl-C,
 * or if the machine has failed, it ends the program before any grade is shown or written.
 */
void submissions_grade(submission *all, size_t count, const grader *simulator, const grader *gpu);

#endif
