/**
 * @file
 * From a request to the launches of row_pass.h's kernels. Not for callers.
 */
#ifndef FWT_ROW_QUEUE_H
#define FWT_ROW_QUEUE_H

#include "launch.h"

/**
 * If the request quantises transform blocks of 128 with no gaps, matrix or multipliers, returns the
 * equivalent request in which each is a row of its own, since rows of 128 have the quickest
 * kernels. Else returns it unchanged.
 */
request fwt_recut_rows(const request *r);

/**
 * Whether the card can run the request: in one pass, or in several if the output array can hold the
 * intermediate values (it is not quantised, padded or transposed).
 */
bool fwt_rows_fit(const request *r, const fwt_card *card);

/** Queues the request on the current device. fwt_rows_fit() must have accepted it. */
cudaError_t fwt_queue_rows(const request *r, const fwt_card *card);

#endif
