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

/** Room for that many, which the grading processes share. Zeroed. */
submission *submissions_allocate(size_t count);

/**
 * `gpu` is NULL for no times. On Ctrl-C, or if the machine has failed, it ends the program before
 * any grade is shown or written.
 */
void submissions_grade(submission *all, size_t count, const grader *simulator, const grader *gpu);

#endif
