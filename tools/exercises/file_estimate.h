/**
 * @file
 * `check --estimate`: a file that is right is linked again, as for `./course run`, and sampled at
 * its exercise's large shape.
 */
#ifndef TOOLS_EXERCISES_FILE_ESTIMATE_H
#define TOOLS_EXERCISES_FILE_ESTIMATE_H

#include "exercises/grade.h"
#include "exercises/sandboxed_build.h"
#include "sim/public/estimate.h"

typedef struct {
    estimate total;
    const char *bars;  /**< The drawing of its bars, or the reason why there is no estimate. */
    const char *doubt; /**< That reason too, or why the estimate cannot be relied on. */
} file_estimate;

/** `w` has the compiled file. */
file_estimate sandboxed_estimate(sandboxed_build *w, const build *b, estimate_card which,
                                 unsigned seconds);

#endif
