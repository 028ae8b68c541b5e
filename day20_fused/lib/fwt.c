/**
 * @file
 * The entry points: each checks its arguments, switches to the data's device, and queues passes.
 */
#include "fwt.h"

#include "device.h"
#include "queue.h"
#include "row_queue.h"
#include "uploads.h"

static fwt_status queue_rows(request r, const fwt_card *card)
{
    const cudaError_t error =
        r.rows.matrix == NULL && r.rows.order > 1 ? fwt_find_upload(&r) : cudaSuccess;

    if (error != cudaSuccess)
        return status_of(error);
    if (!fwt_rows_fit(&r, card))
        return keeps_inner(&r) ? FWT_UNSUPPORTED : FWT_TOO_LONG;
    return status_of(fwt_queue_rows(&r, card));
}

static fwt_status queue(int device, const request *r)
{
    fwt_card card;
    pass_plan plans[MAX_STAGES];
    const cudaError_t error = fwt_read_card(device, r, &card);

    if (error != cudaSuccess)
        return status_of(error);
    if (r->is_for_rows || fwt_prefers_rows(r))
        return queue_rows(*r, &card);
    if (r->is_padded && !fwt_plan(r, &card, plans))
        return FWT_TOO_LONG;
    return status_of(fwt_queue(r, &card));
}

fwt_status fwt_transform(const void *input, void *output, size_t length, size_t batch,
                         const fwt_options *options)
{
    request r;
    const fwt_status status = fwt_check(input, output, length, batch, options, &r);

    return status != FWT_SUCCESS || r.batch == 0 ? status : fwt_on_its_device(&r, queue);
}

fwt_status fwt_transform_with_headroom(const void *input, void *output, size_t length,
                                       const fwt_options *options, int input_headroom,
                                       int output_headroom)
{
    request r;
    const fwt_status status = fwt_check(input, output, length, 1, options, &r);

    r.input_headroom = input_headroom;
    r.output_headroom = output_headroom;
    return status != FWT_SUCCESS ? status : fwt_on_its_device(&r, queue);
}

fwt_status fwt_quantize(const void *input, void *values, void *scales, size_t length, size_t batch,
                        fwt_format format, const fwt_options *options)
{
    request r;
    const fwt_status status =
        fwt_check_quantize(input, values, scales, length, batch, format, options, &r);

    return status != FWT_SUCCESS || r.batch == 0 ? status : fwt_on_its_device(&r, queue);
}

const char *fwt_status_message(fwt_status status)
{
    static const char *const messages[] = {
        [FWT_SUCCESS] = "success",
        [FWT_BAD_OPTIONS] =
            "the options did not start as FWT_DEFAULT_OPTIONS, or are from a later version",
        [FWT_BAD_LENGTH] =
            "the length is not a power of two, or not made of blocks that are the "
            "matrix's order times one. Set order to fwt_hadamard_order(length), "
            "or block, or pad. pre_length and post_length must be the length or the block",
        [FWT_TOO_LARGE] = "an array would span more than 2 TiB",
        [FWT_BAD_POINTER] = "a pointer is null or not aligned to its element, or scales in tiles "
                            "are not aligned to 16 bytes",
        [FWT_OVERLAP] = "input and output overlap but are not the same array, or another array "
                        "overlaps one that the call writes",
        [FWT_BAD_TYPE] = "the type is not an fwt_type",
        [FWT_BAD_SCALE] = "the scale must be finite, and for an integer type it must be 1",
        [FWT_BAD_STRIDE] = "a stride is less than length times inner",
        [FWT_BAD_DEVICE] = "the pointers are not all to memory of one CUDA device",
        [FWT_BAD_MATRIX] = "no matrix of that order is built in, or the order is not 1 to 256",
        [FWT_BAD_GROUP] =
            "the group must be the length or a multiple of 8 that divides it, 32 for MXFP4 and 16 "
            "for NVFP4; 4 bits need an even length; only integers take a clip ratio, above 0 and "
            "at most 1; only FP8 takes power_of_two_scales, only MXFP4 round_scales_up, only NVFP4 "
            "a tensor scale, and only MXFP4 and NVFP4 scales in tiles",
        [FWT_UNSUPPORTED] =
            "these options need float16, bfloat16 or float32, and an inner of 1 or inner_first; "
            "along another axis, only blocks of up to 128 take pre and post",
        [FWT_TOO_LONG] = "a block that is padded, quantised or turned round must fit an SM's "
                         "shared memory, and so must a group",
        [FWT_BAD_COMMUNICATOR] =
            "MPI must be running, and the communicator must be one group of ranks, whose number is "
            "a power of two with a square of at most the length",
        [FWT_RANKS_DISAGREE] = "the ranks differ in length, type, scale, order or chunk_bytes",
    };

    if (status > FWT_CUDA_ERROR && status <= FWT_LAST_CUDA_ERROR)
        return cudaGetErrorString((cudaError_t)(status - FWT_CUDA_ERROR));
    return (unsigned)status <= FWT_RANKS_DISAGREE ? messages[status] : "not an fwt_status";
}
