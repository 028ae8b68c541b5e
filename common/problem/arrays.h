/**
 * @file
 * The arrays of one trial of a problem, on the device and on the host.
 */
#ifndef PROBLEM_ARRAYS_H
#define PROBLEM_ARRAYS_H

#include "problem/reference.h"
#include "verify/track.h"

extern const array_keeper problem_keeper;

/** The job whose arrays are on the device. */
const problem_job *job_on_device(const struct kept_arrays *a);

#endif
