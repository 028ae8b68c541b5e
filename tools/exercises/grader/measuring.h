/**
 * @file
 * A goal's measures, from the simulator's profile of one call.
 *
 * Most are the sum of one counter over all launches. The others divide such a sum by the blocks or
 * warps, or count only certain opcodes.
 */
#ifndef TOOLS_EXERCISES_GRADER_MEASURING_H
#define TOOLS_EXERCISES_GRADER_MEASURING_H

#include "exercises/measure.h"
#include "sim/public/profile.h"

uint64_t measure_of(const sim_profile *p, measure which);

/**
 * Prints which source line or kernel adds most to the measure. Returns that line's wasted memory
 * accesses, for the caller to draw, or NULL if it has none that bear on the measure.
 */
const sim_waste *measure_explain(FILE *to, const sim_profile *p, measure which);

#endif
