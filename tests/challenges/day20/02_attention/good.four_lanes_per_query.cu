/**
 * @file
 * No Tensor Cores: four lanes share a query, each with a quarter of the columns, and take one key
 * at a time with a running maximum. The 64 queries of a block share tiles of 32 keys and values.
 */
#include "problem.h"

#include <math.h>

enum { QUERIES = 64, THREADS = 4 * QUERIES, KEYS = 32 };

template <int D> static __global__ void __launch_bounds__(THREADS) attend(problem_job job)
{
    __shared__ float2 keys[KEYS * D / 2], values[KEYS * D / 2];
    const size_t head = (size_t)blockIdx.y * job.tokens * D;
    const int t = threadIdx.x % 4, query = blockIdx.x * QUERIES + threadIdx.x / 4;
    const int end = min(job.tokens, (int)(blockIdx.x + 1) * QUERIES);
    const __half2 *own = (const __half2 *)(job.queries + head + min(query, end - 1) * D);
    float2 q[D / 8], out[D / 8] = {};
    float most = -INFINITY, total = 0;

#pragma unroll
    for (int c = 0; c < D / 8; c++)
        q[c] = __half22float2(own[4 * c + t]);
    for (int start = 0; start < end; start += KEYS) {
        const int count = min((int)KEYS, end - start);

        __syncthreads();
        for (int i = threadIdx.x; i < count * D / 2; i += THREADS) {
            keys[i] = __half22float2(((const __half2 *)(job.keys + head + start * D))[i]);
            values[i] = __half22float2(((const __half2 *)(job.values + head + start * D))[i]);
        }
        __syncthreads();
        for (int j = 0; j < count; j++) {
            float score = 0;
#pragma unroll
            for (int c = 0; c < D / 8; c++) {
                const float2 key = keys[j * D / 2 + 4 * c + t];
                score += q[c].x * key.x + q[c].y * key.y;
            }
            score += __shfl_xor_sync(0xffffffff, score, 1);
            score += __shfl_xor_sync(0xffffffff, score, 2);
            score = start + j <= query ? score * (1 / sqrtf(D)) : -INFINITY;
            const float higher = fmaxf(most, score);
            const float mend = __expf(most - higher), weight = __expf(score - higher);
            most = higher;
            total = total * mend + weight;
#pragma unroll
            for (int c = 0; c < D / 8; c++) {
                const float2 value = values[j * D / 2 + 4 * c + t];
                out[c].x = out[c].x * mend + weight * value.x;
                out[c].y = out[c].y * mend + weight * value.y;
            }
        }
    }
    if (query < end) {
        __half2 *row = (__half2 *)(job.out + head + query * D);
#pragma unroll
        for (int c = 0; c < D / 8; c++)
            row[4 * c + t] = __floats2half2_rn(out[c].x / total, out[c].y / total);
    }
}

static void solve(problem_job job)
{
    const dim3 grid((job.tokens + QUERIES - 1) / QUERIES, job.heads);

    if (job.head_size == 64)
        attend<64><<<grid, THREADS>>>(job);
    else
        attend<128><<<grid, THREADS>>>(job);
}

PROBLEM_STEP(.title = "Attention", .run = solve)
