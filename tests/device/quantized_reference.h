/**
 * @file
 * The formats of fwt_quantize(), as `fwt.h` words them, with none of the kernels' shortcuts.
 */
#ifndef TESTS_DEVICE_QUANTIZED_REFERENCE_H
#define TESTS_DEVICE_QUANTIZED_REFERENCE_H

#include "fwt.h"

double scale_of_group(fwt_format format, const fwt_options *o, const double *results, size_t count);

double stored_scale(fwt_format format, const void *scales, size_t group);

/** Sets element i of `values`. A zero may have either sign, and gets the one that it has in `got`.
 */
void put_quantized(fwt_format format, char *values, const char *got, size_t i, double quotient);

#endif
