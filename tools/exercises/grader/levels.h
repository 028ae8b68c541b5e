/**
 * @file
 * Finds the level of a submission whose results are right.
 *
 * A level is reached if its own bounds hold, and those of the levels below it. Each bound holds at
 * one stated shape. The level *right* always has one bound, on `downloaded_bytes`, which keeps the
 * work on the GPU.
 */
#ifndef TOOLS_EXERCISES_GRADER_LEVELS_H
#define TOOLS_EXERCISES_GRADER_LEVELS_H

#include "exercises/grade.h"
#include "sim/public/profile.h"

/** Verifies the step at that shape, and adds the counts of one call to the empty `counted`. */
typedef problem (*count_at_shape)(shape at, element_type type, sim_profile *counted, grade *g);

/**
 * Sets the grade's `level`, `goal` and `found`. Its `why` and `evidence` say what keeps it from the
 * next level at the shape `judged`.
 */
void levels_find(const exercise *e, element_type type, count_at_shape count, grade *g);

#endif
