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
 * The guided exercises in the order in which they are taught, with the optional tracks last. In a
 * handout, all that it has. The files are read on the first call.
 */
exercise_range all_exercises(void);

/**
 * The first of all_exercises(), which make up a total if no ID is given. The course leaves out its
 * optional tracks. A handout leaves out nothing, since its instructor has asked for what it has.
 */
exercise_range required_exercises(void);

bool is_in_optional_track(const char *step_id);

/** Like step_id_selects(), except that the ID of a day leaves out that day's optional tracks. */
bool id_covers(const char *id, const char *step_id);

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
