/**
 * @file
 * The table of all kernels for one type of scalar. Each size of scalar instantiates it in a .cu
 * file of its own, so that the three compile in parallel.
 */
#ifndef FWT_TABLE_CUH
#define FWT_TABLE_CUH

#include "fused.cuh"

#include <stdint.h>

template <class S, int ThreadsPerSm, int Cost> static const void *kernel_if_used(void)
{
    if constexpr (Cost > 0)
        return (const void *)one_pass<S, ThreadsPerSm>;
    else
        return NULL;
}

#define FWT_KERNEL(layout, block, window, cluster, threads, cost, cost_16, ...) \
    kernel_if_used<sizes<T, layout, block, window, cluster>, threads,           \
                   sizeof(T) == 2 ? cost_16 : cost>(),

/** With three blocks on an SM, a thread would have too few registers for 64-bit sums. */
template <class T> constexpr int MAX_FUSED_THREADS = sizeof(T) < 8 ? 768 : 512;

template <class T> static const void *kernel_number(int number)
{
    static const void *const kernels[] = {FWT_SHAPES(FWT_KERNEL)(const void *) two_passes<T, 512>,
                                          (const void *)two_passes<T, MAX_FUSED_THREADS<T>>};

    return kernels[number];
}

#endif
