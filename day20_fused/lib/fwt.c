/**
 * @file
 * The library's front door: checks the arguments, then hands them to the passes.
 */
#include "fwt.h"

#include "passes.h"

#include <stdint.h>

/** 16 TiB of float32. Up to here no byte count overflows and every pass fits one grid. */
#define MAX_ELEMENTS ((size_t)1 << 42)

static bool is_element_pointer(const void *pointer)
{
    return pointer != NULL && (uintptr_t)pointer % sizeof(float) == 0;
}

static bool overlap_partly(const void *first, const void *second, size_t bytes)
{
    const uintptr_t a = (uintptr_t)first;
    const uintptr_t b = (uintptr_t)second;

    return a != b && (a < b ? b - a : a - b) < bytes;
}

fwt_status fwt_transform(const void *input, void *output, size_t length, size_t batch,
                         const fwt_options *options)
{
    static const fwt_options defaults = FWT_DEFAULT_OPTIONS;

    if (options == NULL)
        options = &defaults;
    if (options->struct_size != sizeof *options)
        return FWT_BAD_OPTIONS;
    if (length == 0 || (length & (length - 1)) != 0)
        return FWT_BAD_LENGTH;
    if (batch == 0)
        return FWT_SUCCESS;
    if (batch > MAX_ELEMENTS / length)
        return FWT_TOO_LARGE;
    if (!is_element_pointer(input) || !is_element_pointer(output))
        return FWT_BAD_POINTER;
    if (overlap_partly(input, output, batch * length * sizeof(float)))
        return FWT_OVERLAP;

    const bool queued = fwt_queue_passes(input, output, __builtin_ctzll(length), batch,
                                         (float)options->scale, options->stream);
    return queued ? FWT_SUCCESS : FWT_CUDA_ERROR;
}

const char *fwt_status_message(fwt_status status)
{
    switch (status) {
    case FWT_SUCCESS: return "success";
    case FWT_BAD_OPTIONS: return "the options were not initialised with FWT_DEFAULT_OPTIONS";
    case FWT_BAD_LENGTH: return "the length is not a power of two";
    case FWT_TOO_LARGE: return "batch times length is more than 2^42 elements";
    case FWT_BAD_POINTER: return "a pointer is null or not aligned to its element";
    case FWT_OVERLAP: return "input and output overlap but are not the same array";
    case FWT_CUDA_ERROR: return "CUDA refused a launch; cudaGetLastError says why";
    }
    return "not an fwt_status";
}
