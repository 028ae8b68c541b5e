/**
 * @file
 * The runtime's error state, and the names of its errors.
 */
#include "host/memory.h"
#include "sim/runtime/runtime.h"

static _Thread_local cudaError_t last_error;

cudaError_t cuda_error_of(sim_error error)
{
    static const cudaError_t codes[] = {
        [SIM_SUCCESS] = cudaSuccess,
        [SIM_INVALID_SIZE] =
            CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration,
        [SIM_TOO_MUCH_SHARED_MEMORY] = cudaErrorInvalidValue,
        [SIM_TOO_MANY_REGISTERS] = cudaErrorLaunchOutOfResources,
        [SIM_INVALID_CLUSTER_SIZE] = cudaErrorInvalidClusterSize,
        [SIM_COOPERATIVE_GRID_TOO_LARGE] = cudaErrorCooperativeLaunchTooLarge,
        [SIM_ILLEGAL_ADDRESS] = cudaErrorIllegalAddress,
        [SIM_MISALIGNED_ADDRESS] = cudaErrorMisalignedAddress,
        [SIM_ILLEGAL_INSTRUCTION] = cudaErrorIllegalInstruction,
        [SIM_INVALID_PC] = cudaErrorInvalidPc,
        [SIM_LAUNCH_FAILURE] = cudaErrorLaunchFailure,
        [SIM_LAUNCH_TIMEOUT] = cudaErrorLaunchTimeout,
        [SIM_FAILED_ASSERTION] = cudaErrorAssert,
        [SIM_NOT_SUPPORTED] = cudaErrorNotSupported,
    };

    return codes[error];
}

cudaError_t sticky_error(void)
{
    if (is_in_host_function)
        return REFUSE(
            cudaErrorNotPermitted,
            "a host function makes a CUDA call, which is not permitted.\nQueue that work "
            "in the stream behind the host function, or let another thread make the call.");
    return cuda_error_of(runtime_device->sticky_error);
}

cudaError_t record(cudaError_t error)
{
    if (error != cudaSuccess)
        last_error = error;
    return error;
}

cudaError_t cudaPeekAtLastError(void)
{
    return sticky_error() != cudaSuccess ? sticky_error() : last_error;
}

cudaError_t cudaGetLastError(void)
{
    const cudaError_t error = cudaPeekAtLastError();

    last_error = cudaSuccess;
    return error;
}

typedef struct {
    cudaError_t code;
    const char *name, *text;
} description;

static description describe(cudaError_t error)
{
#define ERROR(number, name, text) {(cudaError_t)(number), #name, text},
    static const description known[] = {
#include "sim/runtime/error_names.def"
    };

    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].code == error)
            return known[i];
    return (description){error, "unrecognized error code", "unrecognized error code"};
}

const char *cudaGetErrorName(cudaError_t error)
{
    return describe(error).name;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return describe(error).text;
}
