/**
 * @file
 * Switches to the device that holds a request's arrays, and back. Not for callers.
 */
#ifndef FWT_DEVICE_H
#define FWT_DEVICE_H

#include "request.h"

#include <cuda.h>
#include <cuda_runtime_api.h>

/** Calls `queue` with the arrays' device current, and then restores the thread's CUDA context. */
fwt_status fwt_on_its_device(const request *r, fwt_status (*queue)(int device, const request *r));

/**
 * The ID of the current context, which differs between devices and changes with each
 * `cudaDeviceReset`. Call it only from within the `queue` of fwt_on_its_device().
 */
unsigned long long fwt_context_id(void);

/** The driver's function, which the library looks up so that it need not link the driver. */
__typeof__(&cuTensorMapEncodeTiled) fwt_tensor_map_encoder(void);

static inline fwt_status status_of(cudaError_t error)
{
    if (error == cudaSuccess)
        return FWT_SUCCESS;
    return error < cudaErrorUnknown ? FWT_CUDA_ERROR + (int)error : FWT_LAST_CUDA_ERROR;
}

#endif
