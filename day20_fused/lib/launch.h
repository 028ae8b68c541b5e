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

enum { UNASKED_SHARED_BYTES = 48 << 10 };

/** Lets `kernel` use `bytes` of dynamic shared memory. Above 48 KiB, CUDA needs this opt-in. */
cudaError_t fwt_allow_shared(const void *kernel, size_t bytes);

/** Fills in `card` with what the current device offers this request. `device` is its number. */
cudaError_t fwt_read_card(int device, const request *r, fwt_card *card);

/** Launches the kernel of `c`, with one block or cluster for each of `tiles`. */
cudaError_t fwt_launch(const request *r, const fwt_card *card, pass_plan c, unsigned tiles,
                       void **arguments);

#endif
