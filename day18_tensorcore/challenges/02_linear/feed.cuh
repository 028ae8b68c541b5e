/**
 * @file
 * Three instructions for a fast layer: `cp.async` and `ldmatrix`, which bring data to the Tensor
 * Cores, and a quick tanh. The challenge's page explains them. Use them on compute capability 8.0
 * and later, like the MMAs of mma.cuh.
 */
#ifndef FEED_CUH
#define FEED_CUH

#include "../../mma.cuh"
#include "kernels/async_tiles.cuh"

/** tanh in one instruction, to about 11 bits. */
static inline __device__ float fast_tanh(float value)
{
    float result = 0;

    ON_AMPERE("tanh.approx.f32 %0, %1;" : "=f"(result) : "f"(value));
    return result;
}

#endif
