/**
 * @file
 * The table of the row kernels. Start with row_pass.h, which says what a tile, a pack and a chunk
 * are.
 */
#ifndef FWT_ROWS_KERNELS_CUH
#define FWT_ROWS_KERNELS_CUH

#include "long_rows.cuh"
#include "short_columns.cuh"
#include "short_rows.cuh"

typedef void row_kernel_function(row_pass);

template <class T> static row_kernel_function *short_rows_for(row_format format)
{
    switch (format) {
    case ROW_FP8: return short_rows_as<T, ROW_FP8>;
    case ROW_INT8: return short_rows_as<T, ROW_INT8>;
    case ROW_INT4: return short_rows_as<T, ROW_INT4>;
    case ROW_MXFP4: return short_rows_as<T, ROW_MXFP4>;
    case ROW_NVFP4: return short_rows_as<T, ROW_NVFP4>;
    default: return short_rows<T>;
    }
}

template <class T> static row_kernel_function *row_kernel_for(row_kernel which, row_format format)
{
    const bool quantizes = is_quantized(format);

    switch (which) {
    case LONG_ROWS: return quantizes ? long_rows<T, LONG_ROWS> : long_rows<T, LONG_ROWS, false>;
    case WIDE_MATRIX:
        return quantizes ? long_rows<T, WIDE_MATRIX> : long_rows<T, WIDE_MATRIX, false>;
    case ANY_ROWS: return long_rows<T, ANY_ROWS>;
    case UNALIGNED_ROWS: return long_rows<T, UNALIGNED_ROWS>;
    case ODD_SHORT_ROWS: return odd_short_rows<T>;
    case SHORT_COLUMNS: return short_columns<T, 1>;
    case PAIRED_COLUMNS: return short_columns<T, sizeof(unsigned) / sizeof(T)>;
    default: return short_rows_for<T>(format);
    }
}

#endif
