/**
 * @file
 * Nsight Compute's counters for a program's kernels, and the verdict that they give.
 */
#ifndef TOOLS_NSIGHT_H
#define TOOLS_NSIGHT_H

#include "sheet.h"
#include "words.h"

/**
 * Profiles a day's program, or one that takes `--profiled` and `--csv` as they do. Appends a row
 * for each kernel of each problem. Returns why it could not, or nothing.
 */
message nsight_profile(sheet *profiles, words command);

/** The same, from the two files that such a run leaves. */
void nsight_summarise(sheet *profiles, const sheet *problems, const sheet *launches);

#endif
