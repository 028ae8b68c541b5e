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
    FWT_TOO_LARGE = 3,   /**< An array would span more than 2 TiB. */
    FWT_BAD_POINTER = 4, /**< A pointer is null, or not aligned to its element. */
    FWT_OVERLAP = 5,     /**< Input and output overlap without being the same array. */
    FWT_BAD_TYPE = 6,    /**< The type is no ::fwt_type. */
    FWT_BAD_SCALE = 7,   /**< The scale is not finite, or the type is an integer and it is not 1. */
    FWT_BAD_STRIDE = 8,  /**< A stride is less than `length * inner`. */
    FWT_BAD_DEVICE = 9,  /**< The pointers are not all to memory of one device. */
    /** CUDA refused a call. The status is this plus its `cudaError_t`. */
    FWT_CUDA_ERROR = 1000,
    FWT_LAST_CUDA_ERROR = 1999, /**< The end of that range. */
} fwt_status;

/** The type of the elements, of input and output alike. The numbers never change. */
typedef enum fwt_type {
    FWT_FLOAT32 = 0,    /**< `float`. */
    FWT_FLOAT64 = 1,    /**< `double`. */
    FWT_FLOAT16 = 2,    /**< Adds in float32, and rounds once for each pass. */
    FWT_BFLOAT16 = 3,   /**< Likewise. */
    FWT_INT32 = 4,      /**< Exact, and wraps round. */
    FWT_INT64 = 5,      /**< Likewise. */
    FWT_COMPLEX64 = 6,  /**< Two float32, the real part first. Aligned as one of them. */
    FWT_COMPLEX128 = 7, /**< Two float64, likewise. */
} fwt_type;

/** The most device memory that a call uses beside its arrays. */
#define FWT_SCRATCH_BYTES 4096

/**
 * What has a default. Start from ::FWT_DEFAULT_OPTIONS and change what you need. Later versions
 * only add fields at the end, and give a caller that does not know them their defaults.
 */
typedef struct fwt_options {
    size_t struct_size; /**< Tells the library which fields its caller knows. */
    double scale;       /**< Multiplies every output. Default 1. */
    struct CUstream_st
        *stream;   /**< A `cudaStream_t` of the data's device. Default: its stream 0. */
    fwt_type type; /**< Default ::FWT_FLOAT32. */
    /** The array is `batch` x `length` x `inner`, with the last running fastest. Default 1. */
    size_t inner;
    /** Elements from one of the batch to the next in the input. Default 0, for no gaps. */
    size_t input_stride;
    size_t output_stride; /**< The same in the output, whose gaps are left alone. */
    /**
     * ::FWT_SCRATCH_BYTES of device memory, aligned to 4, that nothing else uses while the work
     * runs. Default NULL: a call that needs it takes it from the stream, with `cudaMallocAsync`.
     */
    void *scratch;
} fwt_options;

/** The initialiser for ::fwt_options. */
#define FWT_DEFAULT_OPTIONS                                        \
    {                                                              \
        sizeof(fwt_options), 1.0, NULL, FWT_FLOAT32, 1, 0, 0, NULL \
    }

/**
 * Queues `output = scale * H * input` for each vector, in natural (Sylvester) order.
 *
 * The work goes to the device that holds the data. The call never waits for it, may be captured in
 * a graph, and may be made from any number of threads. The same call gives the same bits each time.
 *
 * @param input   `batch * length * inner` elements that the device can reach.
 * @param output  As many: either `input` itself, with the same stride, or none of its elements.
 * @param length  A power of two, from 1 up.
 * @param batch   Any number. An empty array succeeds, and its pointers are not looked at.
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
