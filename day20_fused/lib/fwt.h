/**
 * @file
 * The fast Walsh-Hadamard transform on a CUDA device.
 *
 * @code
 * fwt_options options = FWT_DEFAULT_OPTIONS;
 * options.scale = 1.0 / 64;
 * fwt_status status = fwt_transform(x, y, 4096, batch, &options);
 * if (status != FWT_SUCCESS)
 *     puts(fwt_status_message(status));
 * @endcode
 */
#ifndef FWT_H
#define FWT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/** How a call ended. The numbers never change. */
typedef enum fwt_status {
    FWT_SUCCESS = 0,     /**< The work is queued on the stream. */
    FWT_BAD_OPTIONS = 1, /**< The options did not start as ::FWT_DEFAULT_OPTIONS. */
    FWT_BAD_LENGTH = 2,  /**< The length is not a power of two. */
    FWT_TOO_LARGE = 3,   /**< The array is larger than any device's memory. */
    FWT_BAD_POINTER = 4, /**< A pointer is null, or not aligned to its element. */
    FWT_OVERLAP = 5,     /**< Input and output overlap without being the same array. */
    FWT_CUDA_ERROR = 6,  /**< CUDA refused a launch; `cudaGetLastError` says why. */
} fwt_status;

/** What has a default. Start from ::FWT_DEFAULT_OPTIONS and change what you need. */
typedef struct fwt_options {
    size_t struct_size;         /**< Tells the library which fields its caller knows. */
    double scale;               /**< Multiplies every output. Default 1. */
    struct CUstream_st *stream; /**< A `cudaStream_t`. Default: the default stream. */
} fwt_options;

/** The initialiser for ::fwt_options. */
#define FWT_DEFAULT_OPTIONS            \
    {                                  \
        sizeof(fwt_options), 1.0, NULL \
    }

/**
 * Queues `output = scale * H * input` for each of `batch` vectors, in natural (Sylvester) order.
 *
 * The call does not wait for the device and allocates nothing.
 *
 * @param input   `batch * length` float32 values on the current device, vector after vector.
 * @param output  As many values: either `input` itself or an array that does not overlap it.
 * @param length  A power of two, from 1 up.
 * @param batch   Any number. An empty batch succeeds and its pointers are not looked at.
 * @param options NULL for the defaults.
 */
fwt_status fwt_transform(const void *input, void *output, size_t length, size_t batch,
                         const fwt_options *options);

/** A sentence for `status`. Never NULL, and never to be freed. */
const char *fwt_status_message(fwt_status status);

#ifdef __cplusplus
}
#endif

#endif
