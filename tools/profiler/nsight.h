/**
 * @file
 * Nsight Compute's counters for a program's kernels, and the verdict that they give.
 *
 * The program launches a marker kernel before each problem, which is how the profiler's list of
 * launches is cut up again. Launches of one kernel share a row: their counts are summed, and their
 * shares of a peak are weighted by time.
 */
#ifndef TOOLS_PROFILER_NSIGHT_H
#define TOOLS_PROFILER_NSIGHT_H

#include "host/csv_table.h"
#include "host/words.h"

/** The start of its command line. It writes numbers as the locale does, and 90,58 is not 9058. */
#define NCU "/usr/bin/env", "LC_ALL=C", "ncu"

typedef struct {
    const char *why_not; /**< Why there are no profiles. NULL if there are. */
    int failed_status;   /**< Of a run that has failed. 0 if this machine just cannot profile. */
} nsight_outcome;

/**
 * Profiles a day's program, or one that takes `--profiled` and `--csv` as they do. Appends a row
 * for each kernel of each problem.
 */
nsight_outcome nsight_profile(csv_table *profiles, words command);

/** The same, from the two files that such a run leaves. */
void nsight_summarise(csv_table *profiles, const csv_table *problems, const csv_table *launches);

#endif
