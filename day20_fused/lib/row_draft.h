/**
 * @file
 * What a request says about its pass before any kernel is chosen. The plans of row_plan.h and
 * wgmma_plan.h both start from this. Not for callers.
 */
#ifndef FWT_ROW_DRAFT_H
#define FWT_ROW_DRAFT_H

#include "plan.h"

/**
 * Whether a kernel may assume ::AT_PACKS. An array with `inner` > 1 is left out of the test, since
 * the kernels move it column by column.
 */
bool fwt_is_aligned_to_packs(const request *r);

/** The fields of a pass that do not depend on the shape of its tiles. */
row_pass fwt_draft_row_pass(const request *r);

#endif
