/**
 * @file
 * The parts of a starter and of a report that only an exercise with levels has.
 */
#ifndef TOOLS_EXERCISES_LEVEL_REPORT_H
#define TOOLS_EXERCISES_LEVEL_REPORT_H

#include "exercises/submission.h"

/**
 * Prints a table of bounds for each counted shape, with a column for each level. With a grade, the
 * tables have its counts too. Each line starts with `prefix`.
 */
void levels_print(FILE *to, const char *prefix, const exercise *e, const grade *g);

/** "level good", or that there is none. */
const char *level_text(const grade *g);

/** What keeps a submission with right results from the next level. Empty at the highest. */
const char *level_obstacle(const submission *s);

/** The recorded estimate for the best solution of a challenge, at its timed shape. NaN if none. */
double best_estimate_us(const exercise *e, estimate_card card);

#endif
