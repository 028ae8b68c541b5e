#include "table.cuh"

const void *fwt_kernel_64(bool other, int number)
{
    return other ? kernel_number<uint64_t>(number) : kernel_number<double>(number);
}
