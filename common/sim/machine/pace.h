/**
 * @file
 * Telling the user how long a launch will take.
 */
#ifndef SIM_MACHINE_PACE_H
#define SIM_MACHINE_PACE_H

#include "sim/machine/state.h"

typedef struct {
    double started; /**< In seconds. */
    double shown;
    uint64_t steps; /**< The launch's steps when the clock was last read. */
} pace;

pace pace_start(void);

/** Call it often. It shows progress on a terminal, and makes a note if the launch will be long. */
void pace_show(pace *p, const launch *l, double share_done);

void pace_end(const pace *p);

#endif
