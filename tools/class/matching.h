/**
 * @file
 * Chooses, among a student's files, the one to grade for each exercise.
 *
 * A file may lie at any depth. It is recognised by its path, as in `day17/transpose/03_padding.cu`,
 * or else by its name, or else by its starter's heading.
 */
#ifndef TOOLS_CLASS_MATCHING_H
#define TOOLS_CLASS_MATCHING_H

#include "class/student.h"

/**
 * Fills in the student's submissions. `starters` has fingerprint_of_starter() of each exercise. A
 * submission that has no file to grade gets its failing grade at once.
 */
void matching_choose(const student *s, exercise_range exercises, const uint64_t *starters);

/**
 * After grading: in a handout a starter may be the student's own answer to an earlier exercise. If
 * such a file is unchanged and has not passed, it becomes a missing one.
 */
void matching_drop_carried_over(const student *s, exercise_range exercises);

#endif
