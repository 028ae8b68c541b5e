/**
 * @file
 * Give each row a warp, which keeps the largest score so far and a sum that is relative to it.
 */
#include "problem.h"

#include <float.h>

enum { WARP_SIZE = 32, WARPS = 4 };

typedef struct {
    float largest, sum;
    int token;
} summary;

static __device__ summary merge(summary a, summary b, float temperature)
{
    const summary high = a.largest >= b.largest ? a : b, low = a.largest >= b.largest ? b : a;
    const float shrink = expf((low.largest - high.largest) / temperature);

    return {high.largest, high.sum + low.sum * shrink, high.token};
}

static __global__ void find_top_token(problem_job job)
{
    const size_t row = (size_t)blockIdx.x * WARPS + threadIdx.y;
    summary own = {-FLT_MAX, 0, 0};

    if (row >= (size_t)job.rows)
        return;
    for (int i = threadIdx.x; i < job.tokens; i += WARP_SIZE)
        own = merge(own, {job.scores[row * job.tokens + i], 1, i}, job.temperature);
    for (int stride = WARP_SIZE / 2; stride > 0; stride /= 2) {
        const summary other = {__shfl_xor_sync(~0U, own.largest, stride),
                               __shfl_xor_sync(~0U, own.sum, stride),
                               __shfl_xor_sync(~0U, own.token, stride)};

        own = merge(own, other, job.temperature);
    }
    if (threadIdx.x == 0) {
        job.token[row] = own.token;
        job.probability[row] = 1 / own.sum;
    }
}

static void solve(problem_job job)
{
    find_top_token<<<blocks_for(job.rows, WARPS), dim3(WARP_SIZE, WARPS)>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "The top token", .run = solve)
