/**
 * @file
 * Running one of the course's steps on the simulator, verified and counted.
 */
#ifndef TESTS_STEPS_COUNTED_H
#define TESTS_STEPS_COUNTED_H

#include "driver/track.h"
#include "sim/counters/profile.h"

/** Valid until the next call. A `knob` of 0 is the step's usual one. */
const profile *profile_of(const char *id, shape at);

uint64_t total_of(const char *id, shape at, counter which);

#endif
