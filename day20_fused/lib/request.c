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

static row_format format_of(fwt_type type, fwt_output_type output)
{
    return output == FWT_LIKE_INPUT ? format_of_type(type)
                                    : (row_format)(ROW_FLOAT32 + output - FWT_TO_FLOAT32);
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

/** Returns how many of the caller's factors a row uses, or 0 if `given` is not allowed. */
static size_t count_factors(size_t given, const request *r)
{
    if (given != 0 && given != r->length && given != block_of(r))
        return 0;
    return given != 0 && given < r->length ? given : r->length; // A padded block can be longer.
}

/** Whether the request asks for more than a plain transform, and so needs the row kernels. */
static bool needs_rows(const fwt_options *o, const request *r)
{
    return o->matrix != NULL || o->order > 1 || o->pre != NULL || o->post != NULL ||
           r->rows.is_inner_first || r->rows.format != format_of_type(o->type) ||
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

static size_t round_up(size_t count, size_t unit)
{
    return (count + unit - 1) / unit * unit;
}

static bool has_byte_scales(row_format format)
{
    return format == ROW_MXFP4 || format == ROW_NVFP4;
}

size_t fwt_bytes_of_scales(const request *r)
{
    if (!is_quantized(r->rows.format))
        return 0;

    const size_t vectors = r->batch * r->inner, groups = r->length / r->rows.group;
    if (r->rows.scale_layout == FWT_SCALES_IN_TILES)
        return round_up(vectors, SCALE_TILE_VECTORS) * round_up(groups, SCALE_TILE_GROUPS);
    return vectors * groups * (has_byte_scales(r->rows.format) ? 1 : sizeof(float));
}

/** The memory of an array that has no gaps. An array that was not given has none. */
static extent extent_of(const void *array, size_t bytes)
{
    return (extent){(uintptr_t)array, 1, 0, array != NULL ? bytes : 0};
}

/**
 * Whether an array that the call writes overlaps any other. The pair of `input` and `output` is
 * left out, since those two may be the same array.
 */
static bool other_arrays_overlap(const request *r, extent input, extent output)
{
    const row_options *o = &r->rows;
    const size_t factor_bytes = o->has_float_multipliers ? sizeof(float) : r->scalar_bytes;
    const struct {
        extent memory;
        bool is_written;
    } arrays[] = {
        {input, false},
        {output, true},
        {extent_of(o->pre, o->pre_length * factor_bytes), false},
        {extent_of(o->post, o->post_length * factor_bytes), false},
        {extent_of(o->matrix, r->scalar_bytes * o->order * o->order), false},
        {extent_of(o->scales, fwt_bytes_of_scales(r)), true},
        {extent_of(o->tensor_scale, sizeof(float)), !o->is_tensor_scale_given},
    };

    for (size_t i = 2; i < sizeof arrays / sizeof *arrays; i++)
        for (size_t j = 0; j < i && arrays[i].memory.bytes > 0; j++)
            if ((arrays[i].is_written || arrays[j].is_written) &&
                overlap(arrays[i].memory, arrays[j].memory, false))
                return true;
    return false;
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
    const bool have_one_layout =
        r->rows.format == format_of_type(o->type) && !r->rows.is_inner_first;

    return overlap(x, y, have_one_layout) || other_arrays_overlap(r, x, y) ? FWT_OVERLAP
                                                                           : FWT_SUCCESS;
}

/**
 * Chooses between the two families of kernels. The power-of-two kernels are the quickest, but they
 * can pad only a transform of one pass, and can handle several transform blocks in a vector only by
 * treating them as a larger batch, which needs an array with no gaps and no padding. The row
 * kernels pad faster, except for short rows that are not made of whole packs.
 */
static fwt_status choose_kernels(const fwt_options *o, request *r)
{
    const size_t blocks = (r->length - 1) / block_of(r) + 1, slice = r->length * r->inner;
    const bool is_flat = !r->is_padded && r->input_stride == slice && r->output_stride == slice;
    const bool pads_in_rows = r->is_padded && suits_rows(o->type) && !keeps_inner(r) &&
                              (r->length % ROW_PACK == 0 || r->n > CHUNK_BITS);

    if (needs_rows(o, r) || (blocks > 1 && !is_flat) || pads_in_rows) {
        r->is_for_rows = true;
        return suits_rows(o->type) ? FWT_SUCCESS : FWT_UNSUPPORTED;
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
    r->rows.pre_length = count_factors(o->pre_length, r);
    r->rows.post_length = count_factors(o->post_length, r);
    if (r->rows.pre_length == 0 || r->rows.post_length == 0)
        return FWT_BAD_LENGTH;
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

static size_t usual_group(fwt_format format, size_t length)
{
    switch (format) {
    case FWT_FORMAT_FP8: return 128;
    case FWT_FORMAT_MXFP4: return 32;
    case FWT_FORMAT_NVFP4: return 16;
    default: return length;
    }
}

static bool is_group_allowed(row_format format, size_t group, size_t usual, size_t length)
{
    return length % group == 0 && (group == length || group % ROW_PACK == 0) &&
           (group == usual || !has_byte_scales(format)) &&
           (bits_of(format) == 8 || length % 2 == 0);
}

/** An option that the format would ignore is refused, since its caller expects other scales. */
static bool are_scale_options_allowed(row_format format, const fwt_options *o)
{
    const bool is_integer = format == ROW_INT8 || format == ROW_INT4;
    const unsigned last_layout =
        has_byte_scales(format) ? FWT_SCALES_IN_TILES : FWT_SCALES_IN_COLUMNS;

    return (is_integer ? o->clip > 0 && o->clip <= 1 : o->clip == 1) &&
           (format == ROW_FP8 || !o->power_of_two_scales) &&
           (format == ROW_MXFP4 || !o->round_scales_up) &&
           (format == ROW_NVFP4 || (o->tensor_scale == NULL && !o->tensor_scale_is_given)) &&
           (unsigned)o->scale_layout <= last_layout;
}

static bool are_scale_pointers_allowed(const row_options *o)
{
    enum { TILE_ALIGNMENT = 16 }; // cuBLAS demands it of the scales that it reads.
    const size_t alignment = o->scale_layout == FWT_SCALES_IN_TILES ? TILE_ALIGNMENT
                             : has_byte_scales(o->format)           ? 1
                                                                    : sizeof(float);

    return o->scales != NULL && is_aligned(o->scales, alignment) &&
           (o->format != ROW_NVFP4 || o->tensor_scale != NULL) &&
           is_aligned(o->tensor_scale, sizeof(float));
}

fwt_status fwt_check_quantize(const void *input, void *values, void *scales, size_t length,
                              size_t batch, fwt_format format, const fwt_options *options,
                              request *checked)
{
    fwt_options o;
    const fwt_status status = complete_options(options, &o);

    if (status != FWT_SUCCESS || length == 0)
        return status != FWT_SUCCESS ? status : FWT_BAD_LENGTH;
    if ((unsigned)format > FWT_FORMAT_NVFP4)
        return FWT_BAD_GROUP;

    const size_t usual = usual_group(format, length);
    const row_options rows = {.format = (row_format)(ROW_FP8 + format),
                              .scales = scales,
                              .group = o.group > 0 ? o.group : usual,
                              .clip = (float)o.clip,
                              .has_power_of_two_scales = o.power_of_two_scales,
                              .rounds_scales_up = o.round_scales_up,
                              .scale_layout = o.scale_layout,
                              .tensor_scale = o.tensor_scale,
                              .is_tensor_scale_given = o.tensor_scale_is_given};
    if (!is_group_allowed(rows.format, rows.group, usual, length) ||
        !are_scale_options_allowed(rows.format, &o))
        return FWT_BAD_GROUP;
    if (batch > 0 && o.inner > 0 && !are_scale_pointers_allowed(&rows))
        return FWT_BAD_POINTER;

    *checked =
        (request){.input = input, .output = values, .batch = batch, .length = length, .rows = rows};
    return check(&o, checked);
}
