/**
 * @file
 * Finds the stages of an FWT that a step leaves out, repeats or gets wrong.
 *
 * Stage s applies one 2 x 2 matrix to every pair of elements that lie 2^s apart. The responses to a
 * single 1 at element 0 and at element 2^s give that matrix away, if the step is made of stages.
 */
#ifndef VERIFY_STAGES_H
#define VERIFY_STAGES_H

#include "verify/responses.h"

/** Sentences on the wrong stages, or NULL if no set of stages gives the step's outputs. */
const char *explain_by_stages(responses *r);

#endif
