#include "reduce.h"

__global__ void clear(reduction op, float *result)
{
    *result = identity(op);
}

// The grid is fixed, so a warp's work grows with the input.
__global__ void strided(reduction op, const float *in, size_t count, float *result)
{
    float mine = identity(op);

    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        mine = combine(op, mine, in[i]);
    for (int distance = 16; distance > 0; distance /= 2)
        mine = combine(op, mine, __shfl_xor_sync(~0u, mine, distance));
    if (threadIdx.x % 32 == 0)
        combine_atomically(op, result, mine);
}

void run(reduce_job job)
{
    clear<<<1, 1>>>(job.op, job.result);
    strided<<<16, 256>>>(job.op, job.data, job.count, job.result);
}

REDUCE_STEP(.title = "A grid-stride loop", .run = run)
