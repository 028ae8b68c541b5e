/**
 * @file
 * What the CUDA runtime must be told to launch one of the kernels. Not for callers.
 */
#ifndef FWT_LAUNCH_H
#define FWT_LAUNCH_H

#include "plan.h"

#include <cuda_runtime_api.h>

/** Returns from the calling function unless the call succeeds. */
#define TRY(call)                       \
    do {                                \
        const cudaError_t why = (call); \
        if (why != cudaSuccess)         \
            return why;                 \
    } while (0)

/** Fills in `card` with what the current device offers this request. `device` is its number. */
cudaError_t fwt_read_card(int device, const request *r, fwt_card *card);

/** Launches the kernel of `c`, with one block or cluster for each of `tiles`. */
cudaError_t fwt_launch(const request *r, const fwt_card *card, pass_plan c, unsigned tiles,
                       void **arguments);

/** A launch of a row kernel, or of the wgmma kernel. */
typedef struct {
    const void *kernel;
    unsigned blocks, threads;
    size_t shared_bytes;
    void **arguments;
} row_launch;

cudaError_t fwt_launch_rows(const request *r, const fwt_card *card, row_launch launch);

#endif
