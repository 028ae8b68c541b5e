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
    FWT_BAD_LENGTH = 2,  /**< The length, the block or the number of factors is not allowed. */
    FWT_TOO_LARGE = 3,   /**< An array would span more than 2 TiB. */
    FWT_BAD_POINTER = 4, /**< A pointer is null, or not aligned to its element. */
    FWT_OVERLAP = 5,     /**< A written array overlaps another, and is not the input itself. */
    FWT_BAD_TYPE = 6,    /**< The type is no ::fwt_type. */
    FWT_BAD_SCALE = 7,   /**< The scale is not finite, or the type is an integer and it is not 1. */
    FWT_BAD_STRIDE = 8,  /**< A stride is less than `length * inner`. */
    FWT_BAD_DEVICE = 9,  /**< The pointers are not all to memory of one device. */
    FWT_BAD_MATRIX = 10, /**< There is no such matrix, or its order is not 1 to 256. */
    FWT_BAD_GROUP = 11,  /**< The group or an option of the scales does not suit the format. */
    FWT_UNSUPPORTED = 12, /**< The options do not go with this type or layout. */
    /** A block or a group that must be done in one pass does not fit this card's shared memory. */
    FWT_TOO_LONG = 13,
    /**
     * From fwt_mpi.h: MPI is not running, or the communicator or its number of ranks is not
     * allowed.
     */
    FWT_BAD_COMMUNICATOR = 14,
    /** From fwt_mpi.h: the ranks were given different lengths or options. */
    FWT_RANKS_DISAGREE = 15,
    /** CUDA refused a call. The status is this plus its `cudaError_t`. */
    FWT_CUDA_ERROR = 1000,
    FWT_LAST_CUDA_ERROR = 1999, /**< The largest status that stands for a CUDA error. */
} fwt_status;

/** The type of the elements. The numbers never change. */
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

/** The type of the output. The numbers never change. */
typedef enum fwt_output_type {
    FWT_LIKE_INPUT = 0,
    FWT_TO_FLOAT32 = 1,
    FWT_TO_FLOAT16 = 2,
    FWT_TO_BFLOAT16 = 3,
} fwt_output_type;

/**
 * What fwt_quantize() writes. A *group* is the neighbouring results that share a scale, and its
 * *amax* is the largest magnitude among them. Except in NVFP4, each value is the result divided by
 * the group's scale. It is rounded to the nearest with ties to even, and clamped. In E4M3 and E2M1,
 * a negative result that rounds to zero keeps its sign.
 *
 * A group with an infinity or a NaN gets a scale that is NaN, and values of 0. A group of zeros
 * gets values of 0, and the scale that its format's rule gives. The enum's numbers never change.
 */
typedef enum fwt_format {
    /** E4M3, up to ±448. The scale is the `float` max(amax, 1e-4) / 448. */
    FWT_FORMAT_FP8 = 0,
    /** -128 to 127. The scale is the `float` amax / 127 * `clip`, or 0 if that is below 2^-126. */
    FWT_FORMAT_INT8 = 1,
    /** Likewise from -8 to 7, with amax / 7. The even element is the low half of its byte. */
    FWT_FORMAT_INT4 = 2,
    /**
     * E2M1, up to ±6, packed like INT4. The scale is 2^(floor(log2(amax)) - 2), as a byte that
     * holds its exponent plus 127 (E8M0). The byte is clamped to at least 0, and is 255 for NaN.
     *
     * That scale, the OCP's, clamps any value between 6 and 8. With `round_scales_up` no value is
     * clamped: the scale is 2^ceil(log2(amax / 6)), with no rounding inside the brackets.
     */
    FWT_FORMAT_MXFP4 = 3,
    /**
     * E2M1 as in MXFP4, with an E4M3 byte as each group's scale, and one `float` t for the whole
     * tensor. A result is about value * scale * t. These steps are TransformerEngine's, and each
     * operation in them is rounded to float32 by itself:
     *
     *     scale = E4M3(amax * ((1 / t) * (1.0f / 6)))
     *     value = E2M1(result * (1 / (scale * t)))
     *
     * The scale rounds like a value. It is clamped to 448, may be subnormal, and is 0x7f for NaN.
     * If it rounds to 0, all bits of the group's values are 0.
     *
     * Unless t is given, it is max(A / 2688, 2^-117), where A is the largest amax of the groups
     * that have no infinity and no NaN, or 0 if there are none. 2688 is 6 * 448, so the largest
     * group gets the largest scale. A given t must be from 2^-117 to 2^117, which keeps scale * t
     * and its reciprocal normal. With any other t, every group gets a scale of NaN and values of 0.
     */
    FWT_FORMAT_NVFP4 = 4,
} fwt_format;

/**
 * Where fwt_quantize() puts the scale of group g of vector r. There are `vectors` = `batch` *
 * `inner` vectors, of `groups` = `length` / `group` groups each. The numbers never change.
 */
typedef enum fwt_scale_layout {
    FWT_SCALES_IN_ROWS = 0, /**< At r * `groups` + g. */
    /** At g * `vectors` + r, as cuBLAS and `torch._scaled_mm` take FP8's scales of 128 values. */
    FWT_SCALES_IN_COLUMNS = 1,
    /**
     * For MXFP4 and NVFP4: as block-scaled GEMMs take them, in tiles of 128 vectors by 4 groups. A
     * tile has 512 bytes, and `across` = ceil(`groups` / 4) tiles cover 128 vectors. The place is
     *
     *     (r / 128 * across + g / 4) * 512 + r % 32 * 16 + r % 128 / 32 * 4 + g % 4
     *
     * The array is aligned to 16 bytes, and has ceil(`vectors` / 128) * `across` whole tiles. The
     * library writes 0 to each of its bytes that is no group's scale.
     */
    FWT_SCALES_IN_TILES = 2,
} fwt_scale_layout;

/**
 * Which built-in Hadamard matrices to use. Projects use different matrices of the same order, and a
 * model's checkpoint works only with the matrix that it was made with.
 */
typedef enum fwt_family {
    /** As in QuIP# and QuaRot: Paley's constructions where they exist, and else Williamson's. */
    FWT_FAMILY_QUAROT = 0,
    /** As in fast-hadamard-transform and MLX, whose matrices of order 12, 20 and 28 differ. */
    FWT_FAMILY_DAO = 1,
} fwt_family;

/** The largest order of a matrix. */
#define FWT_MAX_ORDER 256

/** The most device memory that a call uses beside its arrays. */
#define FWT_SCRATCH_BYTES 4096

/**
 * The arguments that have a default. Start from ::FWT_DEFAULT_OPTIONS and change what you need.
 * Later versions only add fields at the end, and use the defaults of any fields that a caller's
 * older struct lacks.
 */
typedef struct fwt_options {
    size_t struct_size; /**< Tells the library which fields its caller knows. */
    double scale;       /**< Multiplies every output. Default 1. */
    struct CUstream_st
        *stream;   /**< A `cudaStream_t` of the data's device. Default: its stream 0. */
    fwt_type type; /**< Default ::FWT_FLOAT32. */
    /** The array is `batch` x `length` x `inner`, with the last running fastest. Default 1. */
    size_t inner;
    /** Elements from one entry of the input's batch to the next. Default 0, for no gaps. */
    size_t input_stride;
    size_t output_stride; /**< The same in the output, whose gaps are left alone. */
    /**
     * ::FWT_SCRATCH_BYTES of device memory, aligned to 4, that nothing else uses while the work
     * runs. Default NULL: a call that needs scratch memory allocates it on the stream, with
     * `cudaMallocAsync`. While a graph is captured, such a call allocates nothing, and takes a
     * slower path that needs no scratch memory.
     */
    void *scratch;

    /* For all fields from here on, 0 or NULL is the default. */

    /** Each *block* of this many elements is transformed by itself. Default 0: the whole length. */
    size_t block;
    /**
     * If not 0, the last block is padded with zeros, and the result is cut back to `length`, which
     * loses information. With no `block`, the vector is padded to the next allowed length.
     * Default 0.
     */
    int pad;

    /*
     * The fields from here on are for float16, bfloat16 and float32, with an `inner` of 1 or with
     * `inner_first`. Along any other axis, blocks of up to 128 take `pre` and `post`, and no more.
     */

    /**
     * Up to ::FWT_MAX_ORDER. A block then has `order` * 2^n elements, and is multiplied by the
     * Kronecker product of a matrix of that order and H, in which the matrix has the slow index.
     */
    size_t order;
    /**
     * On the device: `order` x `order` values of the input's type, row by row. NULL takes the
     * built-in matrix. The first call that uses a built-in matrix on a device waits while it is
     * uploaded, and the device then keeps it.
     */
    const void *matrix;
    fwt_family family; /**< Chooses the built-in matrix, if `matrix` is NULL. */
    int transpose; /**< If not 0, the matrix's transpose is taken, as a backward pass needs it. */
    /**
     * On the device: `pre_length` factors for the input, or NULL. With a type of 16 bits, the
     * product may be rounded to that type's precision, unless there is no matrix and the output is
     * float32. Signs lose nothing by that.
     */
    const void *pre;
    const void *post;        /**< `post_length` factors for the result, or NULL. */
    int float32_multipliers; /**< If 0, `pre` and `post` have the input's type, else float32. */
    fwt_output_type output_type;
    /**
     * If not 0, the output is `batch` x `inner` x `length`, and `output_stride` leads from one of
     * its vectors to the next. Default 0.
     */
    int inner_first;

    /**
     * For fwt_quantize(): this many neighbours share a scale. It is the length, or a multiple of 8
     * that divides the length. Default 0: 128 for FP8, the length for integers, 32 for MXFP4 and
     * 16 for NVFP4. The last two allow no other.
     */
    size_t group;
    double clip; /**< For INT8 and INT4: at most 1. Default 0, which stands for 1. */
    /** For FP8: if not 0, each scale is rounded up to a power of two. Default 0. */
    int power_of_two_scales;

    /**
     * The number of factors in `pre`: the length, or the block's length, and then the same factors
     * serve every block. Default 0: the length.
     */
    size_t pre_length;
    size_t post_length; /**< The same for `post`. */

    /** For MXFP4: if not 0, each scale is the smallest power of two that clamps no value. */
    int round_scales_up;
    fwt_scale_layout scale_layout; /**< For fwt_quantize(). Default ::FWT_SCALES_IN_ROWS. */
    /** For NVFP4, which requires it: the tensor's scale, one `float` on the device. */
    float *tensor_scale;
    /**
     * For NVFP4: if not 0, `tensor_scale` is only read. If 0, the library writes it, which takes a
     * first pass over the input to find the largest result.
     */
    int tensor_scale_is_given;
} fwt_options;

/** The initialiser for ::fwt_options. */
#define FWT_DEFAULT_OPTIONS                                                             \
    {                                                                                   \
        sizeof(fwt_options), 1.0, NULL, FWT_FLOAT32, 1, 0, 0, NULL, 0, 0, 0, NULL,      \
            FWT_FAMILY_QUAROT, 0, NULL, NULL, 0, FWT_LIKE_INPUT, 0, 0, 0.0, 0, 0, 0, 0, \
            FWT_SCALES_IN_ROWS, NULL, 0                                                 \
    }

/**
 * Queues `output = scale * post * H * (pre * input)` for each vector, in natural (Sylvester) order.
 *
 * The work goes to the device that holds the data. The call never waits for it, may be captured in
 * a graph, and may be made from any number of threads. The same call gives the same bits each time.
 *
 * @param input   `batch * length * inner` elements that the device can reach.
 * @param output  As many: either `input` itself, with the same stride and type, or none of its
 * elements.
 * @param length  A power of two, from 1 up, unless the options allow another.
 * @param batch   Any number. An empty array succeeds, and its pointers are not looked at.
 * @param options NULL for the defaults.
 */
fwt_status fwt_transform(const void *input, void *output, size_t length, size_t batch,
                         const fwt_options *options);

/**
 * Like fwt_transform(), but quantises the float32 results in the same pass. It does not look
 * at `output_type`. A block or a group that does not fit in shared memory is ::FWT_TOO_LONG.
 *
 * `values` has a byte for each element, or half of one: the length and `output_stride`, which
 * counts elements, must then be even. It shares no byte with the input.
 * `scales` has `length / group` for each vector, in the order of ::fwt_scale_layout.
 */
fwt_status fwt_quantize(const void *input, void *values, void *scales, size_t length, size_t batch,
                        fwt_format format, const fwt_options *options);

/**
 * The smallest order that is built in and makes `length` that order times a power of two. It is 1
 * for a power of two, and 0 if there is none up to ::FWT_MAX_ORDER.
 */
size_t fwt_hadamard_order(size_t length);

/**
 * Writes the built-in Hadamard matrix of that order, with entries of 1 and -1, row by row.
 *
 * The order is at most 4096. For 2^n times a smaller built-in order K, the matrix is the Kronecker
 * product with K as the fast index. So it is not what a transform with the order K applies to that
 * length, where K is the slow index.
 *
 * The type is float16, bfloat16 or float32.
 * `entries` has room for `order * order` values on the host. If it is NULL, the call only tells
 * whether such a matrix is built in.
 */
fwt_status fwt_hadamard_matrix(size_t order, fwt_family family, fwt_type type, void *entries);

/** A sentence for `status`. Never NULL, and never to be freed. */
const char *fwt_status_message(fwt_status status);

#ifdef __cplusplus
}
#endif

#endif
