/**
 * @file
 * Verifies a submission's step by the rules of its exercise.
 *
 * A step describes itself: its limits, its precision, whether it may overwrite its input. The
 * verifier trusts that description, and the grader must not.
 */
#ifndef TOOLS_EXERCISES_GRADER_RULES_H
#define TOOLS_EXERCISES_GRADER_RULES_H

#include "exercises/grade.h"
#include "verify/trial.h"

/**
 * Returns a copy of the step, which takes its precision and its right to overwrite the input from
 * the exercise. Calls fail() if the step is of another track, or runs on the CPU. Call it first.
 */
step *rules_bind(const step *s, const exercise *e);

/** The element types in which the step must be right. */
type_set rules_types(void);

/** Calls fail() if the step refuses the shape or type. Sets the grade's `shape`. */
problem rules_describe(shape at, element_type type, grade *g);

/** Opens a trial, for the caller to close. Calls fail() if the step refuses the shape or type. */
trial rules_open(shape at, element_type type, grade *g);

/** Counts a shape that has passed, or calls fail() with the smallest failing shape it can find. */
void rules_judge(const trial *t, const verdict *v, uint64_t seed, grade *g);

#endif
