/**
 * @file
 * From a request to its passes, described and launched. Not for callers.
 */
#ifndef FWT_QUEUE_H
#define FWT_QUEUE_H

#include "launch.h"

/** On the current device, using no more of it than `card` says. */
cudaError_t fwt_queue(const request *r, const fwt_card *card);

/**
 * The factor that the first `done` stages have been given. The last pass completes the scale, and
 * earlier ones apply powers of two: as much of it as keeps their output below the largest input or
 * the largest result. So nothing overflows on the way, and little underflows.
 */
double fwt_scale_after(const request *r, int done);

#endif
