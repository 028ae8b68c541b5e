/**
 * @file
 * No running maximum: a block of 128 queries sweeps the keys once for each query's highest score,
 * and again for the weights and the values, so that no sum is ever mended. All products are MMAs.
 */
#include "problem.h"
#include "tools.cuh"

enum { WARPS = 8, THREADS = 32 * WARPS, QUERIES = 16 * WARPS, KEYS = 64 };

template <int D>
static inline __device__ void fill(__half (*tile)[D + 8], const __half *head, int first, int tokens)
{
#pragma unroll
    for (int i = 0; i < KEYS * D / 8 / THREADS; i++) {
        const int row = threadIdx.x / (D / 8) + i * (THREADS / (D / 8));
        const int column = threadIdx.x % (D / 8) * 8;
        const bool inside = first + row < tokens;
        start_copy(&tile[row][column], head + (inside ? first + row : 0) * D + column, inside);
    }
}

/** Adds the masked, unscaled scores of a warp's queries against a tile of keys to `s`. */
template <int D>
static inline __device__ void score(float (*s)[4], const __half2 (*q)[4], __half (*keys)[D + 8],
                                    int start, int query)
{
    const int lane = threadIdx.x % 32, t = lane % 4;

#pragma unroll
    for (int n = 0; n < KEYS / 8; n++)
#pragma unroll
        for (int k = 0; k < D / 32; k++) {
            __half2 b[4];
            load_matrices(b, &keys[n * 8 + lane % 8][k * 32 + lane / 8 * 8]);
            mma(s[n], q[2 * k], b);
            mma(s[n], q[2 * k + 1], b + 2);
        }
    if (start + KEYS > query - lane / 4) {
#pragma unroll
        for (int n = 0; n < KEYS / 8; n++)
#pragma unroll
            for (int e = 0; e < 4; e++)
                if (start + n * 8 + 2 * t + e % 2 > query + e / 2 * 8)
                    s[n][e] = -INFINITY;
    }
}

template <int D> static __global__ void __launch_bounds__(THREADS) attend(problem_job job)
{
    __shared__ __align__(16) __half keys[KEYS][D + 8], values[KEYS][D + 8];
    const size_t head = (size_t)blockIdx.y * job.tokens * D;
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, t = lane % 4;
    const int first = (gridDim.x - 1 - blockIdx.x) * QUERIES, query = first + warp * 16 + lane / 4;
    const int end = min(first + QUERIES, job.tokens);
    const float scale = 1.442695f / sqrtf(D);
    __half2 q[D / 16][4];
    float out[D / 8][4] = {}, most[2] = {-INFINITY, -INFINITY}, total[2] = {};

    fill<D>(keys, job.queries + head, first, job.tokens);
    fill<D>(values, job.queries + head, first + KEYS, job.tokens);
    end_batch();
    wait_for_all_but<0>();
    __syncthreads();
#pragma unroll
    for (int k = 0; k < D / 16; k++)
        load_matrices(
            q[k], &(warp < 4 ? keys : values)[warp % 4 * 16 + lane % 16][k * 16 + lane / 16 * 8]);

    for (int start = 0; start < end; start += KEYS) {
        float s[KEYS / 8][4] = {};

        __syncthreads(); // All have finished with the old tile.
        fill<D>(keys, job.keys + head, start, job.tokens);
        end_batch();
        wait_for_all_but<0>();
        __syncthreads();
        if (start > query)
            continue;
        score<D>(s, q, keys, start, query);
#pragma unroll
        for (int i = 0; i < KEYS / 2; i++)
            most[i % 4 / 2] = fmaxf(most[i % 4 / 2], s[i / 4][i % 4]);
    }
#pragma unroll
    for (int r = 0; r < 2; r++) {
        most[r] = fmaxf(most[r], __shfl_xor_sync(0xffffffff, most[r], 1));
        most[r] = fmaxf(most[r], __shfl_xor_sync(0xffffffff, most[r], 2)) * scale;
    }
    for (int start = 0; start < end; start += KEYS) {
        float s[KEYS / 8][4] = {};

        __syncthreads();
        fill<D>(keys, job.keys + head, start, job.tokens);
        fill<D>(values, job.values + head, start, job.tokens);
        end_batch();
        wait_for_all_but<0>();
        __syncthreads();
        if (start > query)
            continue;
        score<D>(s, q, keys, start, query);
#pragma unroll
        for (int i = 0; i < KEYS / 2; i++) {
            s[i / 4][i % 4] = power_of_two(s[i / 4][i % 4] * scale - most[i % 4 / 2]);
            total[i % 4 / 2] += s[i / 4][i % 4];
        }
#pragma unroll
        for (int k = 0; k < KEYS / 16; k++) {
            __half2 a[4], b[4];
#pragma unroll
            for (int i = 0; i < 4; i++)
                a[i] =
                    __floats2half2_rn(s[2 * k + i / 2][i % 2 * 2], s[2 * k + i / 2][i % 2 * 2 + 1]);
#pragma unroll
            for (int n = 0; n < D / 16; n++) {
                load_transposed(b, &values[k * 16 + lane % 16][n * 16 + lane / 16 * 8]);
                mma(out[2 * n], a, b);
                mma(out[2 * n + 1], a, b + 2);
            }
        }
    }
#pragma unroll
    for (int r = 0; r < 2; r++) {
        total[r] += __shfl_xor_sync(0xffffffff, total[r], 1);
        total[r] += __shfl_xor_sync(0xffffffff, total[r], 2);
        const float inverse = 1 / total[r];
        if (query + 8 * r < job.tokens) {
            __half2 *row = (__half2 *)(job.out + head + (query + 8 * r) * D);
#pragma unroll
            for (int n = 0; n < D / 8; n++)
                row[n * 4 + t] =
                    __floats2half2_rn(out[n][2 * r] * inverse, out[n][2 * r + 1] * inverse);
        }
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

PROBLEM_STEP(.title = "Attention", .run = solve, .needs = AMPERE_TENSOR_CORES)
