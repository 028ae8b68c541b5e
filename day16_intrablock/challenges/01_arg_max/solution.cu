/**
 * @file
 * Reduce pairs of a value and its index, with an operator for which the order does not matter.
 *
 * Of two pairs the larger value wins, and of equal values the lower index. That operator is
 * associative and commutative, so the design of the fastest sum carries over: float4 loads, many
 * for each thread, then shuffles. Each block leaves its winner in the workspace, and a second
 * launch of one block picks among the winners.
 */
#include "problem.h"

#include <limits.h>
#include <math.h>

enum { THREADS = 512, WARP_SIZE = 32, WARPS = THREADS / WARP_SIZE };
enum { SEGMENT = 64 * THREADS }; // The values that one block searches.

static const unsigned ALL_LANES = 0xffffffff;

typedef struct {
    float value;
    int index;
} candidate;

/** Loses to every real candidate, even to one whose value is minus infinity. */
static __device__ candidate identity(void)
{
    return {-INFINITY, INT_MAX};
}

static __device__ candidate better(candidate a, candidate b)
{
    // Unlike || and &&, the operators | and & always work out both sides, and so need no branch.
    const bool b_wins = (b.value > a.value) | ((b.value == a.value) & (b.index < a.index));

    return b_wins ? b : a;
}

/** Leaves the warp's winner in lane 0. */
static __device__ candidate best_of_warp(candidate own)
{
    for (int stride = WARP_SIZE / 2; stride > 0; stride /= 2)
        own = better(own, {__shfl_down_sync(ALL_LANES, own.value, stride),
                           __shfl_down_sync(ALL_LANES, own.index, stride)});
    return own;
}

/** Leaves the block's winner in thread 0. */
static __device__ candidate best_of_block(candidate own)
{
    __shared__ candidate of_warp[WARPS];
    const int warp = threadIdx.x / WARP_SIZE, lane = threadIdx.x % WARP_SIZE;

    own = best_of_warp(own);
    if (lane == 0)
        of_warp[warp] = own;
    __syncthreads();
    if (warp == 0)
        own = best_of_warp(lane < WARPS ? of_warp[lane] : identity());
    return own;
}

static __global__ void search_segments(const float *values, int count, candidate *winners)
{
    const int t = threadIdx.x;
    const int first = blockIdx.x * SEGMENT, end = min(first + SEGMENT, count);
    candidate own = identity();

#pragma unroll 4 // So that several loads are under way at once.
    for (int i = first / 4 + t; i < end / 4; i += THREADS) {
        const float4 v = ((const float4 *)values)[i];

        own = better(own, {v.x, 4 * i});
        own = better(own, {v.y, 4 * i + 1});
        own = better(own, {v.z, 4 * i + 2});
        own = better(own, {v.w, 4 * i + 3});
    }
    if (t < end % 4) // Up to three values are left over in the last segment.
        own = better(own, {values[end - 1 - t], end - 1 - t});

    own = best_of_block(own);
    if (t == 0)
        winners[blockIdx.x] = own;
}

static __global__ void search_winners(const candidate *winners, int count, float *largest,
                                      int *index)
{
    candidate own = identity();

    for (int i = threadIdx.x; i < count; i += THREADS)
        own = better(own, winners[i]);
    own = best_of_block(own);
    if (threadIdx.x == 0) {
        *largest = own.value;
        *index = own.index;
    }
}

static void solve(problem_job job)
{
    candidate *winners = (candidate *)job.workspace;
    const int segments = blocks_for(job.count, SEGMENT);

    search_segments<<<segments, THREADS>>>(job.values, job.count, winners);
    search_winners<<<1, THREADS>>>(winners, segments, job.largest, job.index);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Arg max", .run = solve)
