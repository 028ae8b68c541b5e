/**
 * @file
 * Keep each row in the registers of a team of threads, whose size follows the row's length.
 *
 * A thread holds up to 16 floats from their load to their store, so x is read once. A short row's
 * team is a part of a warp, and adds up its squares with shuffles alone. A long row's team is
 * several warps, whose sums meet in shared memory. A team is one row of a two-dimensional block.
 */
#include "problem.h"

enum { WARP_SIZE = 32, FLOATS_PER_THREAD = 16, MAX_COLUMNS = 8192 };
enum { MIN_TEAM = 8, MAX_TEAM = MAX_COLUMNS / FLOATS_PER_THREAD, MIN_BLOCK = 128 };

static const unsigned ALL_LANES = 0xffffffff;

static __device__ float sum_of_squares(float v)
{
    return v * v;
}

static __device__ float sum_of_squares(float4 v)
{
    return v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
}

static __device__ float scaled(float v, float scale, float w)
{
    return v * scale * w;
}

static __device__ float4 scaled(float4 v, float scale, float4 w)
{
    return {v.x * scale * w.x, v.y * scale * w.y, v.z * scale * w.z, v.w * scale * w.w};
}

/** Gives every thread the sum over its team. Every thread of the block must call it. */
static __device__ float sum_of_team(float own)
{
    __shared__ float of_warp[MAX_TEAM / WARP_SIZE];
    const int team = blockDim.x, warps = team / WARP_SIZE;

    for (int distance = 1; distance < min(team, WARP_SIZE); distance *= 2)
        own += __shfl_xor_sync(ALL_LANES, own, distance);
    if (warps <= 1)
        return own;

    float *of_own_warps = of_warp + threadIdx.y * warps;
    float sum = 0;

    if (threadIdx.x % WARP_SIZE == 0)
        of_own_warps[threadIdx.x / WARP_SIZE] = own;
    __syncthreads();
    for (int warp = 0; warp < warps; warp++)
        sum += of_own_warps[warp];
    return sum;
}

/** T is what one load brings: a float4, or a float if the rows are not aligned. */
template <class T> static __global__ void __launch_bounds__(MAX_TEAM) normalise(problem_job job)
{
    const int FLOATS_IN_T = sizeof(T) / sizeof(float), CHUNKS = FLOATS_PER_THREAD / FLOATS_IN_T;
    const int t = threadIdx.x, team = blockDim.x, row = blockIdx.x * blockDim.y + threadIdx.y;
    // A team past the last row must still join the shuffles and the barrier, so it gets no values.
    const int length = row < job.rows ? job.columns / FLOATS_IN_T : 0;
    const T *x = (const T *)job.x + (size_t)row * length, *weight = (const T *)job.weight;
    T *y = (T *)job.y + (size_t)row * length;
    T v[CHUNKS] = {};
    float squares = 0;

#pragma unroll
    for (int c = 0; c < CHUNKS; c++)
        if (c * team + t < length)
            v[c] = x[c * team + t];
#pragma unroll
    for (int c = 0; c < CHUNKS; c++)
        squares += sum_of_squares(v[c]);

    const float scale = rsqrtf(sum_of_team(squares) / job.columns + job.epsilon);
#pragma unroll
    for (int c = 0; c < CHUNKS; c++)
        if (c * team + t < length)
            y[c * team + t] = scaled(v[c], scale, weight[c * team + t]);
}

static void solve(problem_job job)
{
    int team = MIN_TEAM;

    while (team * FLOATS_PER_THREAD < job.columns)
        team *= 2;

    const dim3 block(team, max(MIN_BLOCK / team, 1));
    const unsigned blocks = blocks_for(job.rows, block.y);

    if (job.columns % 4 == 0)
        normalise<float4><<<blocks, block>>>(job);
    else
        normalise<float><<<blocks, block>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "RMS norm", .run = solve)
