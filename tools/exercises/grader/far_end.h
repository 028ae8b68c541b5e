/**
 * @file
 * Tries a step at the far end of its exercise's range, by the simulator's probes.
 *
 * A probe computes no results. It can convict a step of a launch or a call that a card would
 * refuse, a bad access, a race in shared memory, and an array that the step does not go through to
 * its end. Where a probe is in any doubt, the step passes.
 */
#ifndef TOOLS_EXERCISES_GRADER_FAR_END_H
#define TOOLS_EXERCISES_GRADER_FAR_END_H

#include "exercises/grade.h"

/** Calls fail() if the step is wrong there. Else sets the grade's counts of far shapes. */
void far_end_verify(const step *s, const exercise *e, element_type type, grade *g);

#endif
