/**
 * @file
 * The functions of scalars.h, for kernels too.
 */
#ifndef VERIFY_SCALARS_CUH
#define VERIFY_SCALARS_CUH

#include "verify/anywhere.h"
#include "verify/scalars.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdint.h>

ANYWHERE double get(element_type type, const void *array, size_t i)
{
    switch (type) {
    case FLOAT32:
    case COMPLEX64: return ((const float *)array)[i];
    case FLOAT16: return __half2float(((const __half *)array)[i]);
    case BFLOAT16: return __bfloat162float(((const __nv_bfloat16 *)array)[i]);
    case INT32: return ((const int32_t *)array)[i];
    case INT64: return (double)((const int64_t *)array)[i];
    default: return ((const double *)array)[i];
    }
}

ANYWHERE void set(element_type type, void *array, size_t i, double value)
{
    switch (type) {
    case FLOAT32:
    case COMPLEX64: ((float *)array)[i] = (float)value; break;
    case FLOAT16: ((__half *)array)[i] = __double2half(value); break;
    case BFLOAT16: ((__nv_bfloat16 *)array)[i] = __double2bfloat16(value); break;
    case INT32: ((int32_t *)array)[i] = (int32_t)value; break;
    case INT64: ((int64_t *)array)[i] = (int64_t)value; break;
    default: ((double *)array)[i] = value;
    }
}

#endif
