#include "table.cuh"

const void *fwt_kernel_16(bool other, int number)
{
    return other ? kernel_number<__nv_bfloat16>(number) : kernel_number<__half>(number);
}
