/**
 * @file
 * All exercises, as the tracks' `exercises.txt` files and the problems' folders describe them.
 *
 * Such a file has a section `[NN]` for each step that is an exercise, which fields.h reads. A
 * problem has its fields in the file `goals.txt` of its folder.
 */
#ifndef TOOLS_EXERCISES_CATALOGUE_H
#define TOOLS_EXERCISES_CATALOGUE_H

#include "exercises/exercise.h"

typedef struct {
    const exercise *first;
    size_t count;
} exercise_range;

/**
 * What a command takes when it gets no ID, in the order in which they are taught: the guided
 * exercises or, in a handout, all that it has. The files are read on the first call.
 */
exercise_range all_exercises(void);

exercise_range all_challenges(void);

/**
 * The challenges of an ID such as `day16/challenges/02`, `day16/challenges` or `challenges`. None
 * for any other kind of ID, that of a day included. Ends the program if it names a missing one.
 */
exercise_range challenges_of(const char *typed);

/** The exercise with that ID. NULL if there is none. */
const exercise *exercise_of(const char *id);

/** Whether the folder is meant as a problem, even if some of its files are missing. */
bool is_problem_folder(const char *folder);

exercise problem_read(const char *folder);

/** Adds the exercises of one file to the array at `*list`, which has `*count` so far. */
void catalogue_read(const char *file, const char *track_id, exercise **list, size_t *count);

#endif
