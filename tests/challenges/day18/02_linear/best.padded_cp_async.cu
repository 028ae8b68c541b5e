/** @file
 * A block has 128 x 128 outputs and each of its eight warps 64 x 32. Padded tiles of depth 32 are
 * double buffered with cp.async and read with ldmatrix.
 */
#include "feed.cuh"
#include "problem.h"

enum { TILE = 128, DEPTH = 32, PITCH = DEPTH + 8, THREADS = 256 };

static __device__ float gelu(float s)
{
    return 0.5f * s * (1 + fast_tanh(0.7978846f * (s + 0.044715f * s * s * s)));
}

static __device__ void fill(__half tile[TILE][PITCH], const __half *from, int first, int count,
                            int k, int inputs)
{
    for (int h = 0; h < 2; h++) {
        const int row = threadIdx.x / 4 + 64 * h, term = threadIdx.x % 4 * 8;
        start_copy(&tile[row][term], from + (first + row) * inputs + k + term,
                   first + row < count && k + term < inputs);
    }
}

static __global__ void layer(problem_job job)
{
    __shared__ __align__(16) __half a[2][TILE][PITCH], b[2][TILE][PITCH];
    const int top = blockIdx.y * TILE, left = blockIdx.x * TILE, lane = threadIdx.x % 32;
    const int row = threadIdx.x / 128 * 64, column = threadIdx.x / 32 % 4 * 32;
    float sum[4][4][4] = {};

    fill(a[0], job.x, top, job.rows, 0, job.inputs);
    fill(b[0], job.weights, left, job.outputs, 0, job.inputs);
    end_batch();
    for (int k = 0, now = 0; k < job.inputs; k += DEPTH, now ^= 1) {
        wait_for_all_but<0>();
        __syncthreads();
        if (k + DEPTH < job.inputs) {
            fill(a[now ^ 1], job.x, top, job.rows, k + DEPTH, job.inputs);
            fill(b[now ^ 1], job.weights, left, job.outputs, k + DEPTH, job.inputs);
            end_batch();
        }
#pragma unroll
        for (int p = 0; p < DEPTH; p += 16) {
            __half2 x[4][4], w[2][4];
            for (int i = 0; i < 4; i++)
                load_matrices(x[i], &a[now][row + 16 * i + lane % 16][p + lane / 16 * 8]);
            for (int j = 0; j < 2; j++)
                load_matrices(w[j],
                              &b[now][column + 16 * j + lane / 16 * 8 + lane % 8][p + (lane & 8)]);
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++)
                    mma(sum[i][j], x[i], &w[j / 2][j % 2 * 2]);
        }
    }
#pragma unroll
    for (int j = 0; j < 4; j++) {
        const int o = left + column + 8 * j + 2 * lane_member();
        if (o >= job.outputs)
            continue;
        const float2 bias = __half22float2(*(const __half2 *)&job.bias[o]);
#pragma unroll
        for (int i = 0; i < 8; i++) {
            const int r = top + row + 8 * i + lane_group();
            const float *s = &sum[i / 2][j][i % 2 * 2];
            if (r < job.rows)
                *(__half2 *)&job.y[r * job.outputs + o] =
                    __floats2half2_rn(gelu(s[0] + bias.x), gelu(s[1] + bias.y));
        }
    }
}

static void solve(problem_job job)
{
    layer<<<dim3((job.outputs + TILE - 1) / TILE, (job.rows + TILE - 1) / TILE), THREADS>>>(job);
}

PROBLEM_STEP(.title = "Linear layer", .run = solve, .needs = AMPERE_TENSOR_CORES)
