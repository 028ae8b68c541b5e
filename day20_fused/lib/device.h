/**
 * @file
 * Going to the device that holds a request's arrays, and back. Not for callers.
 */
#ifndef FWT_DEVICE_H
#define FWT_DEVICE_H

#include "request.h"

#include <cuda_runtime_api.h>

/** Calls `queue` with that device current, and leaves the calling thread as it has found it. */
fwt_status fwt_on_its_device(const request *r, fwt_status (*queue)(int device, const request *r));

/** For `queue` to ask. It is another for each device, and after each `cudaDeviceReset`. */
unsigned long long fwt_context_id(void);

static inline fwt_status status_of(cudaError_t error)
{
    if (error == cudaSuccess)
        return FWT_SUCCESS;
    return error < cudaErrorUnknown ? FWT_CUDA_ERROR + (int)error : FWT_LAST_CUDA_ERROR;
}

#endif
