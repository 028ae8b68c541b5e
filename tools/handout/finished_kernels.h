/**
 * @file
 * The finished kernels of `common/kernels/` in a handout.
 *
 * Each is an earlier day's solution. It is copied only if a file of the handout includes it, and is
 * *withheld* if it answers one of the handout's exercises. Day 16's kernel is then supplied in
 * compiled form, since later exercises call it. Steps that need a withheld source are left out.
 */
#ifndef TOOLS_HANDOUT_FINISHED_KERNELS_H
#define TOOLS_HANDOUT_FINISHED_KERNELS_H

#include "handout/edition.h"

/** Whether a step that is no exercise needs the source of a kernel that the handout withholds. */
bool needs_withheld_kernel(const edition *e, const char *step_file);

/** Adds the kernels that the handout includes. Call it once all steps and starters are written. */
void finished_kernels_write(const edition *e);

#endif
