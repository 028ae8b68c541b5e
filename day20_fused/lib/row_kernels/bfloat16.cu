#include "kernels.cuh"

const void *fwt_rows_bfloat16(row_kernel which, row_format format)
{
    return (const void *)row_kernel_for<__nv_bfloat16>(which, format);
}
