/**
 * @file
 * The few functions of the driver that a library needs to find its device and to put a thread's
 * context back. A program gets them from the runtime, by name, and those of tensor_maps.c too.
 */
#include "sim/runtime/rules.h"

#include <cuda.h>
#include <string.h>

/** A program that makes tensor maps may call this first. */
CUresult cuInit(unsigned Flags)
{
    return Flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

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

/** None of these functions takes a stream, so each value of `flags` finds the same one. */
static cudaError_t find_function(const char *call, const char *name, void **found,
                                 unsigned long long flags,
                                 enum cudaDriverEntryPointQueryResult *result)
{
    REQUIRE_IN(call, name != NULL && found != NULL, cudaErrorInvalidValue,
               "the name or the place for the function is a null pointer.");
    REQUIRE_IN(call, flags <= cudaEnablePerThreadDefaultStream, cudaErrorInvalidValue,
               "%#llx is none of its flags.", flags);
    *found = strcmp(name, "cuCtxGetCurrent") == 0             ? (void *)get_context
             : strcmp(name, "cuCtxGetId") == 0                ? (void *)get_context_id
             : strcmp(name, "cuCtxSetCurrent") == 0           ? (void *)set_context
             : strcmp(name, "cuPointerGetAttributes") == 0    ? (void *)get_pointer_attributes
             : strcmp(name, "cuTensorMapEncodeTiled") == 0    ? (void *)cuTensorMapEncodeTiled
             : strcmp(name, "cuTensorMapReplaceAddress") == 0 ? (void *)cuTensorMapReplaceAddress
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
    if (cudaVersion > CUDART_VERSION)
        return DECLINE(cudaErrorInvalidValue, "the driver's version is %d, and not %u.",
                       CUDART_VERSION, cudaVersion);
    return find_function(__func__, symbol, funcPtr, flags, driverStatus);
}
#else
cudaError_t cudaGetDriverEntryPoint(const char *symbol, void **funcPtr, unsigned long long flags,
                                    enum cudaDriverEntryPointQueryResult *driverStatus)
{
    return find_function(__func__, symbol, funcPtr, flags, driverStatus);
}
#endif
