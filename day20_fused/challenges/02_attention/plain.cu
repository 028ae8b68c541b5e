/**
 * @file
 * Give each query a warp, which goes through its keys twice: for the largest score, and to add up.
 *
 * Each lane holds every 32nd column of the query and of the sums. No score is stored, but every
 * warp reads all of its keys and values for itself.
 */
#include "problem.h"

enum { WARP_SIZE = 32, WARPS = 4 };

/** All lanes get the score. `key` points at this lane's first column. */
template <int HEAD_SIZE> static __device__ float score_of(const float *query, const __half *key)
{
    float sum = 0;

    for (int c = 0; c < HEAD_SIZE / WARP_SIZE; c++)
        sum += query[c] * __half2float(key[c * WARP_SIZE]);
    for (int stride = WARP_SIZE / 2; stride > 0; stride /= 2)
        sum += __shfl_xor_sync(~0U, sum, stride);
    return sum;
}

template <int HEAD_SIZE> static __global__ void attend(problem_job job)
{
    constexpr int COLUMNS = HEAD_SIZE / WARP_SIZE; // Of each lane.
    const int token = blockIdx.x * WARPS + threadIdx.y;
    const size_t start = (size_t)blockIdx.y * job.tokens * HEAD_SIZE + threadIdx.x;
    const size_t own_row = start + token * HEAD_SIZE;
    const __half *keys = job.keys + start, *values = job.values + start;
    float query[COLUMNS], sums[COLUMNS] = {}, largest = -INFINITY, total = 0;

    if (token >= job.tokens)
        return;
    for (int c = 0; c < COLUMNS; c++)
        query[c] = __half2float(job.queries[own_row + c * WARP_SIZE]) / sqrtf(HEAD_SIZE);
    for (int j = 0; j <= token; j++)
        largest = fmaxf(largest, score_of<HEAD_SIZE>(query, keys + j * HEAD_SIZE));
    for (int j = 0; j <= token; j++) {
        const float weight = __expf(score_of<HEAD_SIZE>(query, keys + j * HEAD_SIZE) - largest);

        total += weight;
        for (int c = 0; c < COLUMNS; c++)
            sums[c] += weight * __half2float(values[j * HEAD_SIZE + c * WARP_SIZE]);
    }
    for (int c = 0; c < COLUMNS; c++)
        job.out[own_row + c * WARP_SIZE] = __float2half(sums[c] / total);
}

static void solve(problem_job job)
{
    const dim3 grid(blocks_for(job.tokens, WARPS), job.heads), block(WARP_SIZE, WARPS);

    if (job.head_size == 64)
        attend<64><<<grid, block>>>(job);
    else
        attend<128><<<grid, block>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Attention, plain", .run = solve)
