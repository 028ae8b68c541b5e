/**
 * @file
 * From a request to the launches of row_pass.h's kernels. Not for callers.
 */
#ifndef FWT_ROW_QUEUE_H
#define FWT_ROW_QUEUE_H

#include "launch.h"

/** Whether the row kernels are quicker at a request that the power-of-two kernels can do too. */
bool fwt_prefers_rows(const request *r);

/**
 * Whether the card can run the request: in one pass, or in several that keep their intermediate
 * values in the output array. Several passes allow no quantising, no padding and no `inner` above
 * 1, and their `post` must be float32 or have the output's type.
 */
bool fwt_rows_fit(const request *r, const fwt_card *card);

/** Queues the request on the current device. fwt_rows_fit() must have accepted it. */
cudaError_t fwt_queue_rows(const request *r, const fwt_card *card);

#endif
