/**
 * @file
 * What a grader does with a step. counting.c defines it for the simulator, and timing.c for a GPU.
 */
#ifndef TOOLS_EXERCISES_GRADER_EXAMINE_H
#define TOOLS_EXERCISES_GRADER_EXAMINE_H

#include "exercises/grade.h"

/** Fills in the grade, and calls fail() if the step is wrong. Reports name lines of `source`. */
void examine(const step *student, const char *source, const exercise *e, seed_range seeds,
             grade *g);

/** Only the simulator's grader has these. Call the first before any code of the submission. */
__attribute__((weak)) void examine_use_card(int arch);
__attribute__((weak)) void examine_on_second_card(const step *student, const char *source,
                                                  const exercise *e, grade *g);
/** Tries only the goal's shapes. What misses the goal here cannot pass examine(). */
__attribute__((weak)) void examine_goal(const step *student, const char *source, const exercise *e,
                                        grade *g);
/** Sets `g->why` to advice_beyond_barrier() for the case that `g` has failed on. */
__attribute__((weak)) void examine_advice(const step *student, const char *source,
                                          const exercise *e, grade *g);
/** Writes ::RECORDING_FILE, for the case that `g` has failed on, or else for the counted shape. */
__attribute__((weak)) void examine_for_replay(const step *student, const char *source,
                                              const exercise *e, const grade *g);

/** Makes the backend record a lack of memory, or another failure of the machine, in `shortages`. */
void examine_share_shortages(void);

#endif
