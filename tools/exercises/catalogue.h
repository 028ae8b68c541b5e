/**
 * @file
 * All exercises, as the tracks' `exercises.txt` files describe them.
 *
 * Such a file has a section `[NN]` for each step that is an exercise, and in it lines of the form
 * `field: value`. docs/developing.md lists the fields. A mistake ends the program, with its line.
 */
#ifndef TOOLS_EXERCISES_CATALOGUE_H
#define TOOLS_EXERCISES_CATALOGUE_H

#include "exercises/exercise.h"

typedef struct {
    const exercise *first;
    size_t count;
} exercise_range;

/** In the order in which they are taught. The files are read on the first call. */
exercise_range all_exercises(void);

/** The exercise with that ID. NULL if there is none. */
const exercise *exercise_of(const char *id);

/** Whether the folder is meant as a custom problem, even if some of its files are missing. */
bool is_problem_folder(const char *folder);

exercise custom_problem_read(const char *folder);

/** Adds the exercises of one file to the array at `*list`, which has `*count` so far. */
void catalogue_read(const char *file, const char *track_id, exercise **list, size_t *count);

#endif
