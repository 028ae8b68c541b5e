/**
 * @file
 * From a request to the launches of row_pass.h's kernels. Not for callers.
 */
#ifndef FWT_ROW_QUEUE_H
#define FWT_ROW_QUEUE_H

#include "launch.h"

/** Blocks of 128 that are quantised become rows of their own, which have the quickest kernels. */
request fwt_recut_rows(const request *r);

/** Whether the card can do it: in one pass or, if the output can hold what is half done, in
 * several. */
bool fwt_rows_fit(const request *r, const fwt_card *card);

/** On the current device, for a request that fits. */
cudaError_t fwt_queue_rows(const request *r, const fwt_card *card);

#endif
