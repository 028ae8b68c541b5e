#include "table.cuh"

// Unsigned sums wrap round, and have the same bits as signed ones.
const void *fwt_kernel_32(bool other, int number)
{
    return other ? kernel_number<uint32_t>(number) : kernel_number<float>(number);
}
