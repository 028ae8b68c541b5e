/**
 * @file
 * The finished kernels of `common/kernels/` in a students' edition.
 *
 * Each is an earlier day's solution. It goes along only if something includes it, and as source
 * only if the edition has no exercise that it answers. Otherwise day 16's goes along compiled,
 * since later exercises call it, and the steps that need the source of either are left out.
 */
#ifndef TOOLS_HANDOUT_FINISHED_KERNELS_H
#define TOOLS_HANDOUT_FINISHED_KERNELS_H

#include "handout/edition.h"

/** Whether a step that is no exercise needs the source of a kernel that the edition withholds. */
bool needs_withheld_kernel(const edition *e, const char *step_file);

/** Call it once all steps and starters have been written. */
void finished_kernels_write(const edition *e);

#endif
