/**
 * @file
 * Records one call of a step on the simulator, for the page of `--replay`.
 */
#ifndef VERIFY_REPLAY_H
#define VERIFY_REPLAY_H

#include "verify/trial.h"

/**
 * Writes the JSON that replay_write_page() takes, for the case `c`. If a report ends that case, the
 * smallest shape that draws a report at the same line is recorded, with no size below that of
 * `least`. Every call runs in a process of its own, so the caller must not have called the step.
 */
void replay_record(const step *s, trial_case c, shape least, FILE *json);

#endif
