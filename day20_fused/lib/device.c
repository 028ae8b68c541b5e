/**
 * @file
 * The CUDA runtime creates a context, which takes hundreds of MiB, on any device that it is asked
 * about or switched back to. For a thread that has not used CUDA yet, that device is GPU 0, even if
 * the data is elsewhere. So this file uses the driver API to look up pointers and the current
 * context, and to restore the caller's context.
 */
#include "device.h"

#include <pthread.h>

static struct {
    cudaError_t error;
    __typeof__(&cuCtxGetCurrent) get_context;
    __typeof__(&cuCtxGetId) get_context_id;
    __typeof__(&cuCtxSetCurrent) set_context;
    __typeof__(&cuPointerGetAttributes) get_attributes;
    __typeof__(&cuTensorMapEncodeTiled) encode_tensor_map;
} driver;

static void find_function(const char *name, void *function)
{
    if (driver.error != cudaSuccess)
        return;
#if CUDART_VERSION >= 12050
    driver.error = cudaGetDriverEntryPointByVersion(name, function, 12000, cudaEnableDefault, NULL);
#else
    driver.error = cudaGetDriverEntryPoint(name, function, cudaEnableDefault, NULL);
#endif
}

static void find_driver(void)
{
    int count;

    driver.error = cudaGetDeviceCount(&count); // It starts the driver, and makes no context.
    find_function("cuCtxGetCurrent", (void *)&driver.get_context);
    find_function("cuCtxGetId", (void *)&driver.get_context_id);
    find_function("cuCtxSetCurrent", (void *)&driver.set_context);
    find_function("cuPointerGetAttributes", (void *)&driver.get_attributes);
    find_function("cuTensorMapEncodeTiled", (void *)&driver.encode_tensor_map);
}

static cudaError_t find_driver_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, find_driver);
    return driver.error;
}

/**
 * Finds the device that owns the request's arrays. Any device can use pinned and managed memory, so
 * if all arrays are of these kinds, the `current` device is taken, if there is one.
 */
static fwt_status find_device(const request *r, int current, int *device)
{
    const void *const pointers[] = {r->input,       r->output,           r->scratch,
                                    r->rows.matrix, r->rows.pre,         r->rows.post,
                                    r->rows.scales, r->rows.tensor_scale};
    CUpointer_attribute wanted[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                    CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                    CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    bool is_fixed = false;

    *device = current;
    for (size_t i = 0; i < sizeof pointers / sizeof *pointers; i++) {
        unsigned type = 0, is_managed = 0;
        int owner = 0;

        if (pointers[i] == NULL)
            continue;
        if (driver.get_attributes(3, wanted, (void *[]){&type, &is_managed, &owner},
                                  (CUdeviceptr)pointers[i]) != CUDA_SUCCESS ||
            type == 0)
            return FWT_BAD_DEVICE;

        const bool fixes = type == CU_MEMORYTYPE_DEVICE && !is_managed;
        if (fixes && is_fixed && owner != *device)
            return FWT_BAD_DEVICE;
        if (fixes || *device < 0)
            *device = owner;
        is_fixed |= fixes;
    }
    return FWT_SUCCESS;
}

unsigned long long fwt_context_id(void)
{
    unsigned long long id = 0;

    driver.get_context_id(NULL, &id);
    return id;
}

__typeof__(&cuTensorMapEncodeTiled) fwt_tensor_map_encoder(void)
{
    find_driver_once();
    return driver.encode_tensor_map;
}

fwt_status fwt_on_its_device(const request *r, fwt_status (*queue)(int device, const request *r))
{
    // In the default capture mode, allocating here would invalidate another thread's graph capture.
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    CUcontext callers = NULL;
    int current = -1, device;

    if (find_driver_once() != cudaSuccess)
        return status_of(driver.error);
    driver.get_context(&callers);

    fwt_status status = callers != NULL ? status_of(cudaGetDevice(&current)) : FWT_SUCCESS;
    if (status == FWT_SUCCESS)
        status = find_device(r, current, &device);
    if (status != FWT_SUCCESS)
        return status;
    if (device != current)
        status = status_of(cudaSetDevice(device));
    if (status == FWT_SUCCESS)
        status = status_of(cudaThreadExchangeStreamCaptureMode(&mode));
    if (status == FWT_SUCCESS) {
        status = queue(device, r);
        cudaThreadExchangeStreamCaptureMode(&mode);
    }
    if (device != current) // The work is queued by now, so nothing here may count as a failure.
        driver.set_context(callers);
    return status;
}
