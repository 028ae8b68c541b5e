#include "quantize.h"

// A whole warp takes one vector, divides each element by the scale, and packs with shifts.
__global__ void fused(quantize_job job)
{
    const size_t vector = (size_t)blockIdx.x * blockDim.y + threadIdx.y;
    const unsigned lane = threadIdx.x;

    if (vector >= job.batch)
        return;

    const float4 x = ((const float4 *)job.x)[vector * 32 + lane];
    float y[4] = {(x.x + x.y) + (x.z + x.w), (x.x - x.y) + (x.z - x.w), (x.x + x.y) - (x.z + x.w),
                  (x.x - x.y) - (x.z - x.w)};
    float amax = 0;

    for (int i = 0; i < 4; i++) {
        for (int bit = 1; bit < 32; bit *= 2) {
            const float other = __shfl_xor_sync(~0u, y[i], bit);

            y[i] = lane & bit ? other - y[i] : other + y[i];
        }
        y[i] /= sqrtf(128);
        amax = fmaxf(amax, fabsf(y[i]));
    }
    for (int bit = 16; bit > 0; bit /= 2)
        amax = fmaxf(amax, __shfl_xor_sync(~0u, amax, bit));

    const float scale = amax / 127;
    unsigned word = 0;

    for (int i = 0; i < 4 && scale > 0; i++)
        word |= ((unsigned)(int)rintf(y[i] / scale) & 0xff) << (8 * i);
    ((unsigned *)job.values)[vector * 32 + lane] = word;
    if (lane == 0)
        job.scales[vector] = scale;
}

void run(quantize_job job)
{
    fused<<<blocks_for(job.batch, 4), dim3(32, 4)>>>(job);
}

QUANTIZE_STEP(.title = "A warp for each vector", .run = run)
