#include "kernels.cuh"

const void *fwt_rows_float16(row_kernel which, row_format format)
{
    return (const void *)row_kernel_for<__half>(which, format);
}
