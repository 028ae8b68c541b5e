/**
 * @file
 * A step's row when its time is estimated: one call at a GPU's size, of which a sample is run.
 */
#ifndef DRIVER_ESTIMATOR_H
#define DRIVER_ESTIMATOR_H

#include "driver/options.h"
#include "driver/result.h"

/** Marks a first draft as estimated. A step whose time is not that of kernels is skipped. */
void estimate_draft(const step *s, estimate_card card, result *row);

/** Fills in the estimate. The caller must then take the backend's counts. */
void estimate_step(const step *s, shape at, const options *o, result *row);

#endif
