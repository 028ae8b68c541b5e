/**
 * @file
 * Running one of the course's steps on the simulator, verified and counted.
 */
#ifndef TESTS_STEPS_COUNTED_H
#define TESTS_STEPS_COUNTED_H

#include "sim/public/profile.h"
#include "verify/track.h"

/** Valid until the next call. A `tunable` of 0 is the step's usual one. */
const sim_profile *profile_of(const char *id, shape at);

uint64_t total_of(const char *id, shape at, counter which);

#endif
