/**
 * @file
 * Holds the counts of one call to an exercise's goal.
 *
 * The goal is stated for the counted shape. At any other shape, its bounds are scaled with the
 * number of elements, though an upper bound is never lowered, and then loosened by a quarter. A
 * bound on a measure that does not grow with the size stays as it is, except that a lower
 * bound on launches or on shared memory is halved.
 */
#ifndef TOOLS_EXERCISES_GRADER_GOAL_H
#define TOOLS_EXERCISES_GRADER_GOAL_H

#include "exercises/grade.h"
#include "sim/public/profile.h"

/**
 * Returns whether the counts meet the goal. Sets the grade's `judged`, `goal` and `found`, and
 * explains a miss in its `why` and `evidence`.
 */
bool goal_is_met(const exercise *e, const problem *p, const sim_profile *counted, grade *g);

/**
 * Explains, in the grade's `why` and `evidence`, the missed bounds that the level `aim` needs.
 * Unless `at` is NULL, only bounds at that shape are looked at.
 */
void goal_explain(grade *g, const sim_profile *counted, level aim, const shape *at);

#endif
