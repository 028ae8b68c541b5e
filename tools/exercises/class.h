/**
 * @file
 * A class: a folder for each student, in which the submission for each exercise has to be found.
 *
 * A submission may lie at any depth. It is recognised by its path, as in
 * `day17/transpose/03_padding.cu`, or else by its name, or else by its starter's heading.
 */
#ifndef TOOLS_EXERCISES_CLASS_H
#define TOOLS_EXERCISES_CLASS_H

#include "exercises/catalogue.h"
#include "exercises/submissions.h"

/**
 * One submission for every student and exercise, sorted by student. Where no file or two rival
 * files were found, the submission has no file, and has its failing grade already.
 */
submission_list class_collect(const char *folder, exercise_range exercises);

/** How many exercises the author of `s` has passed. `s` must point into `list`. */
size_t class_score(const submission_list *list, const submission *s, size_t exercise_count);

#endif
