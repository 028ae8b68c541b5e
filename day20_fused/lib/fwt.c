/**
 * @file
 * The library's front door: checks the arguments, goes to the data's device, and queues the passes.
 */
#include "fwt.h"

#include "queue.h"

static fwt_status status_of(cudaError_t error)
{
    if (error == cudaSuccess)
        return FWT_SUCCESS;
    return error < cudaErrorUnknown ? FWT_CUDA_ERROR + (int)error : FWT_LAST_CUDA_ERROR;
}

/** Pinned and managed memory serve any device, so they leave `device` as it is. */
static fwt_status find_device(const request *r, int *device)
{
    const void *const pointers[] = {r->input, r->output, r->scratch};
    bool is_fixed = false;

    for (int i = 0; i < 3 && pointers[i] != NULL; i++) {
        struct cudaPointerAttributes memory;
        const cudaError_t error = cudaPointerGetAttributes(&memory, pointers[i]);

        if (error != cudaSuccess)
            return status_of(error);
        if (memory.type == cudaMemoryTypeUnregistered)
            return FWT_BAD_DEVICE;
        if (memory.type != cudaMemoryTypeDevice)
            continue;
        if (is_fixed && memory.device != *device)
            return FWT_BAD_DEVICE;
        *device = memory.device;
        is_fixed = true;
    }
    return FWT_SUCCESS;
}

static cudaError_t queue_on(int device, int current, const request *r)
{
    fwt_card card;
    cudaError_t error = device != current ? cudaSetDevice(device) : cudaSuccess;

    if (error == cudaSuccess)
        error = fwt_read_card(device, r, &card);
    if (error == cudaSuccess)
        error = fwt_queue(r, &card);

    const cudaError_t way_back = device != current ? cudaSetDevice(current) : cudaSuccess;
    return error != cudaSuccess ? error : way_back;
}

fwt_status fwt_transform(const void *input, void *output, size_t length, size_t batch,
                         const fwt_options *options)
{
    request r;
    int current = 0;
    fwt_status status = fwt_check(input, output, length, batch, options, &r);

    if (status != FWT_SUCCESS || r.batch == 0)
        return status;
    status = status_of(cudaGetDevice(&current));

    int device = current;
    if (status == FWT_SUCCESS)
        status = find_device(&r, &device);
    return status == FWT_SUCCESS ? status_of(queue_on(device, current, &r)) : status;
}

const char *fwt_status_message(fwt_status status)
{
    static const char *const messages[] = {
        [FWT_SUCCESS] = "success",
        [FWT_BAD_OPTIONS] =
            "the options did not start as FWT_DEFAULT_OPTIONS, or are from a later version",
        [FWT_BAD_LENGTH] = "the length is not a power of two",
        [FWT_TOO_LARGE] = "an array would span more than 2 TiB",
        [FWT_BAD_POINTER] = "a pointer is null or not aligned to its element",
        [FWT_OVERLAP] = "input and output overlap but are not the same array",
        [FWT_BAD_TYPE] = "the type is not an fwt_type",
        [FWT_BAD_SCALE] = "the scale must be finite, and for an integer type it must be 1",
        [FWT_BAD_STRIDE] = "a stride is less than length times inner",
        [FWT_BAD_DEVICE] = "the pointers are not all to memory of one CUDA device",
    };

    if (status > FWT_CUDA_ERROR && status <= FWT_LAST_CUDA_ERROR)
        return cudaGetErrorString((cudaError_t)(status - FWT_CUDA_ERROR));
    return (unsigned)status <= FWT_BAD_DEVICE ? messages[status] : "not an fwt_status";
}
