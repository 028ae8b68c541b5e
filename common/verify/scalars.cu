// C has no 16-bit floats, so the host borrows CUDA's.
#include "verify/scalars.cuh"

double scalar_get(element_type type, const void *array, size_t index)
{
    return get(type, array, index);
}

void scalar_set(element_type type, void *array, size_t index, double value)
{
    set(type, array, index, value);
}
