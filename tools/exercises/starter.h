/**
 * @file
 * Makes an exercise's starter from its solution.
 *
 * A *mark* is a comment line that opens with `//>`. In the starter it becomes a TODO, and the
 * paragraph after it is cut, except for a `return` at its end. A solution with no mark is a change
 * to its parent step, so its starter has the parent's code; if it solves a problem, its starter
 * has only an empty function. The starter's heading comes from
 * `exercises.txt`, since the solution's heading would give the answer away.
 *
 * A handout has no solutions, so its starters are made beforehand. A starter that would be another
 * exercise's solution has a gap in place of that code, which `./course start` fills with the
 * student's answer. A mark such as `//> [01 02]` says that its paragraph is the answer to those
 * exercises of its track. That paragraph is cut only in a handout that has one of them.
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

/** The exercise whose solution is the code of `e`'s starter. NULL if there is no such exercise. */
const exercise *starter_parent(const exercise *e);

/** Prints the starter. If it is a handout's and has a gap, the file `parents_answer` fills that. */
void starter_put(FILE *to, const exercise *e, const char *parents_answer);

void starter_put_for_handout(FILE *to, const exercise *e, exercise_set handed_out);

/** The last exercise of `handed_out` that a mark of step `step_id` names in brackets, or NULL. */
const exercise *answered_by_mark(const char *mark, const char *step_id, exercise_set handed_out);

#endif
