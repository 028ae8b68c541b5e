/**
 * @file
 * Makes an exercise's starter from its solution.
 *
 * A *mark* is a comment of its own that opens with `//>`. In the starter it is a TODO, and the
 * paragraph after it is gone, but for a `return` at its end. A solution with no mark only changes
 * its parent, so its starter has that step's code. The heading comes from `exercises.txt` and not
 * from the solution, whose own would give the answer away.
 *
 * A handout has no solutions, so its starters are made beforehand. One that would be another
 * exercise's solution has a gap there, which is later filled with the student's own answer. A mark
 * such as `//> [01 02]` says that its paragraph is the answer to those exercises of its track. It
 * is cut only in a handout that has one of them.
 */
#ifndef TOOLS_EXERCISES_STARTER_H
#define TOOLS_EXERCISES_STARTER_H

#include "exercises/exercise.h"

/** What stands before the exercise's name in a starter's heading. */
#define CHECK_FIELD " * Check it:  ./course check "

typedef struct {
    const exercise *const *exercises;
    size_t count;
} exercise_set;

/** The exercise whose answer is this one's starter. NULL if it starts from anything else. */
const exercise *starter_parent(const exercise *e);

/** `parents_answer` is the file that fills the gap of a handout's starter, if that has one. */
void starter_put(FILE *to, const exercise *e, const char *parents_answer);

void starter_put_for_handout(FILE *to, const exercise *e, exercise_set handed_out);

/** The last of those exercises that a mark in that step names in its brackets. NULL if none. */
const exercise *answered_by_mark(const char *mark, const char *step_id, exercise_set handed_out);

#endif
