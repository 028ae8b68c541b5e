/**
 * @file
 * A call whose arguments have been checked. Not for callers.
 */
#ifndef FWT_REQUEST_H
#define FWT_REQUEST_H

#include "fwt.h"

#include <stdbool.h>

/** Counts in scalars: a complex array is a real one with twice the `inner`. */
typedef struct {
    const char *input;
    char *output;
    fwt_type type; /**< Of a scalar. */
    size_t scalar_bytes;
    size_t batch, inner;
    int n;
    size_t input_stride, output_stride;
    double scale;
    struct CUstream_st *stream;
    void *scratch;
} request;

/** An empty array comes back with a `batch` of 0. */
fwt_status fwt_check(const void *input, void *output, size_t length, size_t batch,
                     const fwt_options *options, request *checked);

static inline bool has_gaps(const request *r)
{
    return r->input_stride != r->inner << r->n || r->output_stride != r->inner << r->n;
}

#endif
