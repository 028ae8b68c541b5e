/**
 * @file
 * `check --estimate`: a file that is right is linked again, as for `./course run`, and sampled at
 * its exercise's large shape.
 */
#ifndef TOOLS_EXERCISES_FILE_ESTIMATE_H
#define TOOLS_EXERCISES_FILE_ESTIMATE_H

#include "exercises/workplace.h"
#include "sim/public/estimate.h"

/** `w` has the compiled file. `text` gets the bars, or the reason why there is no estimate. `doubt`
 * gets that reason too, or why the estimate cannot be relied on. */
estimate workplace_estimate(workplace *w, const build *b, estimate_card which, unsigned seconds,
                            char *text, size_t room, message *doubt);

#endif
