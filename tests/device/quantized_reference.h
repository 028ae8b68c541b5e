/**
 * @file
 * The formats of fwt_quantize(), as `fwt.h` words them, with none of the kernels' shortcuts.
 */
#ifndef TESTS_DEVICE_QUANTIZED_REFERENCE_H
#define TESTS_DEVICE_QUANTIZED_REFERENCE_H

#include "fwt.h"

/** All that decides how a group is quantised. */
typedef struct {
    fwt_format format;
    const fwt_options *options;
    float tensor_scale; /**< Only NVFP4 uses it. */
} quantizer;

/** The scale that the library is to find for an NVFP4 tensor with these results. */
float scale_of_tensor(const double *results, size_t count);

double scale_of_group(const quantizer *q, const double *results, size_t count);

double stored_scale(fwt_format format, const void *scales, size_t place);

/**
 * Sets element i of `values`. A sum that is exactly zero may have either sign, and so its value
 * gets the sign that it has in `got`.
 */
void put_quantized(const quantizer *q, char *values, const char *got, size_t i, double result,
                   double scale);

#endif
