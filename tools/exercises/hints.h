/**
 * @file
 * An exercise's hints, which are folds of its lesson.
 *
 * Such a fold opens with `<details><!-- hint ID -->`, or in a problem's page `<details><!-- hint
 * -->`.
 */
#ifndef TOOLS_EXERCISES_HINTS_H
#define TOOLS_EXERCISES_HINTS_H

#include "exercises/exercise.h"

/** The page that teaches the exercise. It may not exist, for an instructor's own problem. */
const char *lesson_of(const exercise *e);

/** Prints the first hint that the student has not had or, once they have had them all, every hint.
 */
void hints_print_next(const exercise *e);

#endif
