#include "kernels.cuh"
#include "small_order.cuh"

const void *fwt_rows_float32(row_kernel which, row_format format)
{
    return (const void *)(which == ORDER_12   ? small_order<12, 4>
                          : which == ORDER_20 ? small_order<20, 2>
                                              : row_kernel_for<float>(which, format));
}
