#include "request.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

/** The largest array. Up to this size no byte count overflows, and every pass fits one grid. */
#define MAX_BYTES ((size_t)1 << 41)

/** The size of the first release's fwt_options, the smallest that is accepted. Never change it. */
#define FIRST_OPTIONS_SIZE (offsetof(fwt_options, scratch) + sizeof(void *))

static const struct {
    fwt_type scalar;
    size_t scalars, scalar_bytes;
} types[] = {
    [FWT_FLOAT32] = {FWT_FLOAT32, 1, 4},   [FWT_FLOAT64] = {FWT_FLOAT64, 1, 8},
    [FWT_FLOAT16] = {FWT_FLOAT16, 1, 2},   [FWT_BFLOAT16] = {FWT_BFLOAT16, 1, 2},
    [FWT_INT32] = {FWT_INT32, 1, 4},       [FWT_INT64] = {FWT_INT64, 1, 8},
    [FWT_COMPLEX64] = {FWT_FLOAT32, 2, 4}, [FWT_COMPLEX128] = {FWT_FLOAT64, 2, 8},
};

static bool suits_rows(fwt_type type)
{
    return type == FWT_FLOAT32 || type == FWT_FLOAT16 || type == FWT_BFLOAT16;
}

/** The output's format. Any type that the row kernels lack counts as float32 here. */
static row_format format_of(fwt_type type, fwt_output_type output)
{
    if (output != FWT_LIKE_INPUT)
        return (row_format)(ROW_FLOAT32 + output - FWT_TO_FLOAT32);
    return type == FWT_FLOAT16 ? ROW_FLOAT16 : type == FWT_BFLOAT16 ? ROW_BFLOAT16 : ROW_FLOAT32;
}

static fwt_status complete_options(const fwt_options *given, fwt_options *o)
{
    *o = (fwt_options)FWT_DEFAULT_OPTIONS;
    if (given == NULL)
        given = o;
    else if (given->struct_size < FIRST_OPTIONS_SIZE || given->struct_size > sizeof *o)
        return FWT_BAD_OPTIONS;
    memmove(o, given, given->struct_size);
    o->clip = o->clip != 0 ? o->clip : 1;
    if ((unsigned)o->type > FWT_COMPLEX128 || (unsigned)o->output_type > FWT_TO_BFLOAT16)
        return FWT_BAD_TYPE;
    if (o->order > FWT_MAX_ORDER || (o->matrix != NULL && o->order == 0) ||
        (o->matrix == NULL && o->order > 1 &&
         fwt_hadamard_matrix(o->order, o->family, FWT_FLOAT32, NULL) != FWT_SUCCESS))
        return FWT_BAD_MATRIX;

    const bool is_integer = o->type == FWT_INT32 || o->type == FWT_INT64;
    const double scale = types[o->type].scalar_bytes == 8 ? o->scale : (float)o->scale;
    return (is_integer ? o->scale == 1 : isfinite(scale)) ? FWT_SUCCESS : FWT_BAD_SCALE;
}

/** Sets `n` and the order. */
static fwt_status find_block(const fwt_options *o, request *r)
{
    const size_t wanted = o->block > 0 ? o->block : r->length;

    r->rows.order = o->order > 0 ? (unsigned)o->order : 1;
    if (r->length == 0)
        return FWT_BAD_LENGTH;
    r->n = bits_for((wanted - 1) / r->rows.order + 1);
    if (r->n > MAX_STAGES)
        return o->pad || (wanted & (wanted - 1)) == 0 ? FWT_TOO_LARGE : FWT_BAD_LENGTH;
    r->is_padded = r->length % block_of(r) != 0;
    return (o->block > 0 && block_of(r) != o->block) || (r->is_padded && !o->pad) ? FWT_BAD_LENGTH
                                                                                  : FWT_SUCCESS;
}

/** Whether the request asks for more than a plain transform, and so needs the row kernels. */
static bool needs_rows(const fwt_options *o, const request *r)
{
    return o->matrix != NULL || o->order > 1 || o->pre != NULL || o->post != NULL ||
           r->rows.is_inner_first || r->rows.format != format_of(o->type, FWT_LIKE_INPUT) ||
           (o->output_type != FWT_LIKE_INPUT && !suits_rows(o->type));
}

/** The memory of an array: `count` ranges of `bytes` bytes each, `stride` bytes apart. */
typedef struct {
    uintptr_t start;
    size_t count, stride, bytes;
} extent;

static bool is_aligned(const void *pointer, size_t bytes)
{
    return (uintptr_t)pointer % bytes == 0;
}

/**
 * Whether two arrays overlap in a way that is not allowed. With `have_one_layout` and equal
 * strides, they may be the very same array, or lie in each other's gaps.
 */
static bool overlap(extent x, extent y, bool have_one_layout)
{
    const extent first = x.start < y.start ? x : y;
    const size_t distance = x.start < y.start ? y.start - x.start : x.start - y.start;

    if (distance >= (first.count - 1) * first.stride + first.bytes)
        return false;
    if (!have_one_layout || x.stride != y.stride)
        return true;
    return distance != 0 &&
           (distance % x.stride < x.bytes || distance % x.stride + x.bytes > x.stride);
}

/** Sets the strides, and checks where the arrays lie. */
static fwt_status check_arrays(const fwt_options *o, request *r)
{
    const size_t scalars = types[o->type].scalars, input_bits = 8 * scalars * r->scalar_bytes;
    const size_t output_bits = needs_rows(o, r) ? bits_of(r->rows.format) : input_bits;
    const size_t most = 8 * MAX_BYTES / (input_bits > output_bits ? input_bits : output_bits);

    if (o->inner > most / r->length || r->batch > most / o->inner)
        return FWT_TOO_LARGE;

    const size_t slice = r->length * o->inner, vectors = r->batch * o->inner;
    const size_t outputs = r->rows.is_inner_first ? vectors : r->batch;
    const size_t output_slice = r->rows.is_inner_first ? r->length : slice;
    const size_t from = o->input_stride == 0 || r->batch == 1 ? slice : o->input_stride;
    const size_t to = o->output_stride == 0 || outputs == 1 ? output_slice : o->output_stride;
    if (from < slice || to < output_slice || to % 2 * output_bits % 8 != 0)
        return FWT_BAD_STRIDE;
    if (r->batch > most / from || outputs > most / to)
        return FWT_TOO_LARGE;
    r->input_stride = from * scalars;
    r->output_stride = to * scalars;

    const size_t multiplier_bytes = o->float32_multipliers ? sizeof(float) : r->scalar_bytes;
    if (r->input == NULL || r->output == NULL || !is_aligned(r->input, r->scalar_bytes) ||
        !is_aligned(r->output, (output_bits / scalars + 7) / 8) ||
        !is_aligned(o->scratch, sizeof(unsigned)) || !is_aligned(o->matrix, r->scalar_bytes) ||
        !is_aligned(o->pre, multiplier_bytes) || !is_aligned(o->post, multiplier_bytes))
        return FWT_BAD_POINTER;

    const extent x = {(uintptr_t)r->input, r->batch, from * input_bits / 8, slice * input_bits / 8};
    const extent y = {(uintptr_t)r->output, outputs, to * output_bits / 8,
                      output_slice * output_bits / 8};
    const extent others[] = {
        {(uintptr_t)o->pre, 1, 0, o->pre != NULL ? r->length * multiplier_bytes : 0},
        {(uintptr_t)o->post, 1, 0, o->post != NULL ? r->length * multiplier_bytes : 0},
        {(uintptr_t)o->matrix, 1, 0,
         o->matrix != NULL ? o->order * o->order * r->scalar_bytes : 0}};
    const size_t scale_bytes = r->rows.format == ROW_MXFP4 ? 1 : sizeof(float);
    const extent scales = {(uintptr_t)r->rows.scales, 1, 0,
                           r->rows.group > 0 ? vectors * (r->length / r->rows.group) * scale_bytes
                                             : 0};
    bool overlaps =
        overlap(x, y,
                r->rows.format == format_of(o->type, FWT_LIKE_INPUT) && !r->rows.is_inner_first) ||
        overlap(x, scales, false) || overlap(y, scales, false);

    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        overlaps |= overlap(others[i], y, false) ||
                    (others[i].bytes > 0 && overlap(others[i], scales, false));
    return overlaps ? FWT_OVERLAP : FWT_SUCCESS;
}

/**
 * Chooses between the two families of kernels. The power-of-two kernels are the quickest, but they
 * can pad only a transform of one pass, and can handle several transform blocks in a vector only by
 * treating them as a larger batch, which needs an array with no gaps and no padding.
 */
static fwt_status choose_kernels(const fwt_options *o, request *r)
{
    const size_t blocks = (r->length - 1) / block_of(r) + 1, slice = r->length * r->inner;
    const bool is_flat = !r->is_padded && r->input_stride == slice && r->output_stride == slice;
    const bool may_use_rows = suits_rows(o->type) && (o->inner == 1 || r->rows.is_inner_first);

    if (needs_rows(o, r) || (blocks > 1 && !is_flat) || (r->is_padded && may_use_rows)) {
        r->is_for_rows = true;
        return may_use_rows ? FWT_SUCCESS : FWT_UNSUPPORTED;
    }
    if (blocks > 1) {
        r->batch *= blocks;
        r->length = block_of(r);
        r->input_stride = r->output_stride = r->length * r->inner;
    }
    return FWT_SUCCESS;
}

/** Fills in the rest of a request that has its pointers, its sizes and its output's format. */
static fwt_status check(const fwt_options *o, request *r)
{
    fwt_status status = find_block(o, r);

    if (status != FWT_SUCCESS || r->batch == 0 || o->inner == 0) {
        r->batch = 0;
        return status;
    }
    r->type = types[o->type].scalar;
    r->scalar_bytes = types[o->type].scalar_bytes;
    r->inner = o->inner * types[o->type].scalars;
    r->scale = o->scale;
    r->stream = o->stream;
    r->scratch = o->scratch;
    r->rows.matrix = o->matrix;
    r->rows.family = o->family;
    r->rows.is_transposed = o->transpose;
    r->rows.pre = o->pre;
    r->rows.post = o->post;
    r->rows.has_float_multipliers = o->float32_multipliers || o->type == FWT_FLOAT32;
    r->rows.is_inner_first = o->inner_first && o->inner > 1;
    if (needs_rows(o, r) && !suits_rows(o->type))
        return FWT_UNSUPPORTED;
    status = check_arrays(o, r);
    return status == FWT_SUCCESS ? choose_kernels(o, r) : status;
}

fwt_status fwt_check(const void *input, void *output, size_t length, size_t batch,
                     const fwt_options *options, request *checked)
{
    fwt_options o;
    const fwt_status status = complete_options(options, &o);

    *checked = (request){.input = input,
                         .output = output,
                         .batch = batch,
                         .length = length,
                         .rows.format = format_of(o.type, o.output_type)};
    return status == FWT_SUCCESS ? check(&o, checked) : status;
}

fwt_status fwt_check_quantize(const void *input, void *values, void *scales, size_t length,
                              size_t batch, fwt_format format, const fwt_options *options,
                              request *checked)
{
    enum { FP8_GROUP = 128, MXFP4_GROUP = 32 };
    fwt_options o;
    const fwt_status status = complete_options(options, &o);
    const bool is_integer = format == FWT_FORMAT_INT8 || format == FWT_FORMAT_INT4;
    const size_t usual_group = is_integer                 ? length
                               : format == FWT_FORMAT_FP8 ? FP8_GROUP
                                                          : MXFP4_GROUP;
    const size_t group = o.group > 0 ? o.group : usual_group;

    if (status != FWT_SUCCESS || length == 0)
        return status != FWT_SUCCESS ? status : FWT_BAD_LENGTH;
    if ((unsigned)format > FWT_FORMAT_MXFP4 || length % group != 0 ||
        (group != length && group % ROW_PACK != 0) ||
        (format == FWT_FORMAT_MXFP4 && group != MXFP4_GROUP) ||
        (format == FWT_FORMAT_INT4 && length % 2 != 0) ||
        !(is_integer ? o.clip > 0 && o.clip <= 1 : o.clip == 1) ||
        (o.power_of_two_scales && format != FWT_FORMAT_FP8))
        return FWT_BAD_GROUP;
    if (batch > 0 && o.inner > 0 &&
        (scales == NULL || (format != FWT_FORMAT_MXFP4 && !is_aligned(scales, sizeof(float)))))
        return FWT_BAD_POINTER;

    *checked = (request){.input = input,
                         .output = values,
                         .batch = batch,
                         .length = length,
                         .rows = {.format = (row_format)(ROW_FP8 + format),
                                  .scales = scales,
                                  .group = group,
                                  .clip = (float)o.clip,
                                  .has_power_of_two_scales = o.power_of_two_scales}};
    return check(&o, checked);
}
