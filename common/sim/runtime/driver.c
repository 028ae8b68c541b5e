/**
 * @file
 * The few functions of the driver that a library needs to find its device and to put a thread's
 * context back. A program gets them from the runtime, by name.
 */
#include "sim/runtime/runtime.h"

#include <cuda.h>
#include <string.h>

/** There is one device, and its context is always current. */
static CUresult get_context(CUcontext *context)
{
    static char the_only_one;

    *context = (CUcontext)&the_only_one;
    return CUDA_SUCCESS;
}

/** A reset makes it a new one. */
static CUresult get_context_id(CUcontext context, unsigned long long *id)
{
    (void)context;
    *id = device_resets;
    return CUDA_SUCCESS;
}

static CUresult set_context(CUcontext context)
{
    (void)context;
    return CUDA_SUCCESS;
}

static CUresult get_pointer_attributes(unsigned count, const CUpointer_attribute *wanted,
                                       void **answers, CUdeviceptr pointer)
{
    struct cudaPointerAttributes memory;

    cudaPointerGetAttributes(&memory, (const void *)pointer);
    for (unsigned i = 0; i < count; i++) {
        unsigned *answer = answers[i];

        if (wanted[i] == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
            *answer = memory.type == cudaMemoryTypeUnregistered ? 0
                      : memory.type == cudaMemoryTypeHost       ? CU_MEMORYTYPE_HOST
                                                                : CU_MEMORYTYPE_DEVICE;
        else if (wanted[i] == CU_POINTER_ATTRIBUTE_IS_MANAGED)
            *answer = memory.type == cudaMemoryTypeManaged;
        else if (wanted[i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
            *answer = 0;
        else
            return CUDA_ERROR_NOT_SUPPORTED;
    }
    return CUDA_SUCCESS;
}

static cudaError_t find_function(const char *name, void **found,
                                 enum cudaDriverEntryPointQueryResult *result)
{
    *found = strcmp(name, "cuCtxGetCurrent") == 0          ? (void *)get_context
             : strcmp(name, "cuCtxGetId") == 0             ? (void *)get_context_id
             : strcmp(name, "cuCtxSetCurrent") == 0        ? (void *)set_context
             : strcmp(name, "cuPointerGetAttributes") == 0 ? (void *)get_pointer_attributes
                                                           : NULL;
    if (*found == NULL)
        return REFUSE(cudaErrorNotSupported, "the simulator does not have the driver's %s.", name);
    if (result != NULL)
        *result = cudaDriverEntryPointSuccess;
    return cudaSuccess;
}

#if CUDART_VERSION >= 12050
cudaError_t cudaGetDriverEntryPointByVersion(const char *symbol, void **funcPtr,
                                             unsigned cudaVersion, unsigned long long flags,
                                             enum cudaDriverEntryPointQueryResult *driverStatus)
{
    (void)cudaVersion, (void)flags;
    return find_function(symbol, funcPtr, driverStatus);
}
#else
cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **funcPtr, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *driverStatus)
{
    (void)flags;
    return find_function(symbol, funcPtr, driverStatus);
}
#endif
