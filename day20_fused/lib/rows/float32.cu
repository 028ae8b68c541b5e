#include "kernels.cuh"

const void *fwt_rows_float32(row_kernel which)
{
    return row_kernel_for<float>(which);
}
