#include "kernels.cuh"

const void *fwt_rows_float32(row_kernel which, row_format format)
{
    return row_kernel_for<float>(which, format);
}
