/**
 * @file
 * The yardsticks, timed on a step's own arrays. Only the GPU programs link these.
 */
#ifndef TIMING_BASELINES_H
#define TIMING_BASELINES_H

#include "driver/track.h"
#include "timing/timing.h"

/** A device-to-device copy of the input to the output. */
timing time_copy(const problem *p, const operands *o);

/** cuBLAS's float32 product, without Tensor Cores. NaN if the toolkit has no cuBLAS. */
timing time_sgemm(const problem *p, const operands *o);

#endif
