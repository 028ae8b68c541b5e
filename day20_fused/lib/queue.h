/**
 * @file
 * From a request to its passes, described and launched. Not for callers.
 */
#ifndef FWT_QUEUE_H
#define FWT_QUEUE_H

#include "launch.h"

/** On the current device, using no more of it than `card` says. */
cudaError_t fwt_queue(const request *r, const fwt_card *card);

#endif
