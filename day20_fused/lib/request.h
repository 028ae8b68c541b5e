/**
 * @file
 * A call whose arguments have been checked. Not for callers.
 */
#ifndef FWT_REQUEST_H
#define FWT_REQUEST_H

#include "fwt.h"
#include "row_pass.h"

#include <stdbool.h>

enum { MAX_STAGES = 40 };

/** What only the kernels of row_pass.h can do. */
typedef struct {
    /** A transform block has `order` * 2^n elements. 1 if there is no matrix. */
    unsigned order;
    const void *matrix; /**< For a built-in matrix, NULL until fwt_find_upload() sets it. */
    fwt_family family;
    bool is_matrix_built_in; /**< No kernel writes such a matrix, so one may read it early. */
    const void *pre, *post;
    /** Never 0. Element i of a row takes the factor i % `pre_length`, and likewise for `post`. */
    size_t pre_length, post_length;
    bool is_transposed, has_float_multipliers, is_inner_first;
    row_format format;
    void *scales;
    size_t group;
    float clip;
    bool has_power_of_two_scales, rounds_scales_up;
    fwt_scale_layout scale_layout;
    float *tensor_scale;
    bool is_tensor_scale_given;
    bool only_finds_tensor_scale; /**< Set for the first of the two passes that NVFP4 then takes. */
} row_options;

/** Sizes count scalars, not elements: a complex array is a real one with twice the `inner`. */
typedef struct {
    const char *input;
    char *output;
    fwt_type type; /**< The type of a scalar, so never a complex type. */
    size_t scalar_bytes;
    size_t batch, inner;
    size_t length; /**< A multiple of the transform block's length, unless `is_padded`. */
    bool is_padded;
    int n;
    size_t input_stride, output_stride;
    double scale;
    /** Not 0 only for a float16 array between two passes. See intermediate.h. */
    int input_headroom, output_headroom;
    struct CUstream_st *stream;
    void *scratch;
    bool is_for_rows; /**< Whether the request goes to the row kernels of row_pass.h. */
    row_options rows;
} request;

/**
 * Checks the arguments of fwt_transform(), and fills in `checked`. An empty array comes back with a
 * `batch` of 0.
 */
fwt_status fwt_check(const void *input, void *output, size_t length, size_t batch,
                     const fwt_options *options, request *checked);

/** The same for fwt_quantize(). */
fwt_status fwt_check_quantize(const void *input, void *values, void *scales, size_t length,
                              size_t batch, fwt_format format, const fwt_options *options,
                              request *checked);

/**
 * fwt_transform() for libfwt_mpi, which keeps an intermediate array between two calls. The input
 * and the output have that much headroom, as intermediate.h describes.
 */
fwt_status fwt_transform_with_headroom(const void *input, void *output, size_t length,
                                       const fwt_options *options, int input_headroom,
                                       int output_headroom);

/** The size of the request's array of scales, with any padding. */
size_t fwt_bytes_of_scales(const request *r);

static inline int bits_for(size_t count)
{
    return count > 1 ? 64 - __builtin_clzll(count - 1) : 0;
}

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/** How many parts of that size it takes to cover the whole. */
static inline size_t parts_of(size_t whole, size_t part)
{
    return (whole + part - 1) / part;
}

static inline bool suits_rows(fwt_type type)
{
    return type == FWT_FLOAT32 || type == FWT_FLOAT16 || type == FWT_BFLOAT16;
}

/** The row kernels' format for a type. Any type that they lack counts as float32. */
static inline row_format format_of_type(fwt_type type)
{
    return type == FWT_FLOAT16 ? ROW_FLOAT16 : type == FWT_BFLOAT16 ? ROW_BFLOAT16 : ROW_FLOAT32;
}

/** Whether the output's rows are interleaved, as the input's are. */
static inline bool keeps_inner(const request *r)
{
    return r->inner > 1 && !r->rows.is_inner_first;
}

static inline bool has_headroom(const request *r)
{
    return r->input_headroom > 0 || r->output_headroom > 0;
}

static inline size_t block_of(const request *r)
{
    return (size_t)r->rows.order << r->n;
}

static inline bool has_gaps(const request *r)
{
    return r->input_stride != r->inner << r->n || r->output_stride != r->inner << r->n;
}

#endif
