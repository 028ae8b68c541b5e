/**
 * @file
 * Decides whether the kernel of wgmma_pass.h takes a request, and launches it. Not for callers.
 */
#ifndef FWT_WGMMA_PLAN_H
#define FWT_WGMMA_PLAN_H

#include "launch.h"
#include "wgmma_pass.h"

typedef struct {
    row_pass rows;
    wgmma_pass pass;
    bool is_dense;
    wgmma_ending ending;
    unsigned thread_blocks, warpgroups;
    size_t shared_bytes;
} wgmma_plan;

/** Returns false if the row kernels must take the request, or are quicker at it. */
bool fwt_plan_wgmma(const request *r, const fwt_card *card, wgmma_plan *plan);

cudaError_t fwt_launch_wgmma(const request *r, const fwt_card *card, wgmma_plan *plan);

#endif
