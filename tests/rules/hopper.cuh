/**
 * @file
 * What the cases of TMA and of `wgmma` share.
 */
#ifndef TESTS_RULES_HOPPER_CUH
#define TESTS_RULES_HOPPER_CUH

#include "rule.cuh"

#include <initializer_list>
#include <stdint.h>
#include <stdlib.h>

/** The same numbers on every machine. */
static inline uint32_t next_random(void)
{
    static uint64_t state;

    state = state * 6364136223846793005 + 1442695040888963407;
    return state >> 32;
}

/** Device memory whose elements of `width` bytes each come from a call of `make`. */
template <class Maker> static char *device_elements(size_t bytes, int width, Maker make)
{
    char *on_host = (char *)malloc(bytes), *on_device = device_zeros(bytes);

    for (size_t i = 0; i < bytes; i += width) {
        const uint64_t value = make();

        memcpy(on_host + i, &value, width);
    }
    cudaMemcpy(on_device, on_host, bytes, cudaMemcpyHostToDevice);
    free(on_host);
    return on_device;
}

static __device__ unsigned shared_address(const void *pointer)
{
    return (unsigned)__cvta_generic_to_shared(pointer);
}

/** Fills shared memory, for asynchronous work to read or to overwrite. */
static __device__ void fill_shared(char *shared, const char *from, int bytes)
{
    for (int i = threadIdx.x; i < bytes / 16; i += blockDim.x)
        ((uint4 *)shared)[i] = ((const uint4 *)from)[i];
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
}

#endif
