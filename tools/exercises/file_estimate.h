/**
 * @file
 * `check --estimate`: a submission whose results are right is linked again, as for `./course run`.
 * The simulator runs a sample of its blocks at the exercise's `timed` shape, to estimate its time.
 */
#ifndef TOOLS_EXERCISES_FILE_ESTIMATE_H
#define TOOLS_EXERCISES_FILE_ESTIMATE_H

#include "exercises/grade.h"
#include "exercises/sandboxed_build.h"
#include "sim/public/estimate.h"

typedef struct {
    estimate total;
    const char *bars;   /**< The estimate's bar chart as text, or why there is no estimate. */
    const char *doubt;  /**< For a CSV row's note: why the estimate is missing or unreliable. */
    estimate_card card; /**< `NO_ESTIMATE` if none was attempted. */
} file_estimate;

/** Call it after sandboxed_compile() has succeeded. `seconds` limits the CPU time. */
file_estimate sandboxed_estimate(sandboxed_build *sandboxed, const build *b, estimate_card which,
                                 unsigned seconds);

#endif
