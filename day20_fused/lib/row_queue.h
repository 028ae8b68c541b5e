/**
 * @file
 * From a request to the launches of row_pass.h's kernels. Not for callers.
 */
#ifndef FWT_ROW_QUEUE_H
#define FWT_ROW_QUEUE_H

#include "launch.h"

/**
 * A plain transform of short vectors of 16 bits goes to these kernels too, if it is large. The
 * others give a block so few bytes of those that a card with a fast memory cannot start blocks in
 * time. And blocks of 128 that are quantised become rows of their own, if they have no gaps.
 *
 * Returns the request as they take it, or else as it is.
 */
request fwt_prefer_rows(const request *r, const fwt_card *card);

/** Whether the card can do it: in one pass or, if the output can hold what is half done, in
 * several. */
bool fwt_rows_fit(const request *r, const fwt_card *card);

/** On the current device, for a request that fits. */
cudaError_t fwt_queue_rows(const request *r, const fwt_card *card);

#endif
