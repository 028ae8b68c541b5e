/**
 * @file
 * Plans a request's passes for the power-of-two kernels, and launches them. Not for callers.
 */
#ifndef FWT_QUEUE_H
#define FWT_QUEUE_H

#include "launch.h"

/** Queues the request on the current device, using only the resources that `card` lists. */
cudaError_t fwt_queue(const request *r, const fwt_card *card);

#endif
