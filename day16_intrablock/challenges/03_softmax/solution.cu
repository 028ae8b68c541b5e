/**
 * @file
 * Keep a short row in a warp's registers. Read a long row twice, and find both its maximum and its
 * sum in the first reading.
 *
 * Every exp is taken of a score minus a maximum, so none overflows. A sum that was taken relative
 * to one maximum is moved to a larger one by a single multiplication. So a thread can start its sum
 * before it knows the row's maximum.
 */
#include "problem.h"

#include <float.h>
#include <math.h>

enum { WARP_SIZE = 32, MAX_THREADS = 1024 };
enum { SHORT_ROW = 1024, SHORT_ROWS_PER_BLOCK = 4 };
enum { LONG_ROW_CHUNKS = 8 }; // The loads that a thread of a long row has under way at once.

static const unsigned ALL_LANES = 0xffffffff;

/** Stands for some scores: `sum` is the sum of exp(score - `largest`) over them. */
typedef struct {
    float largest, sum;
} summary;

/** Stands for no scores. With minus infinity as `largest`, a masked score would give exp(NaN). */
static __device__ summary empty_summary(void)
{
    return {-FLT_MAX, 0};
}

/** The sum of `s`, as if it had been taken relative to `largest`. */
static __device__ float sum_relative_to(summary s, float largest)
{
    return s.sum * __expf(s.largest - largest);
}

/** Gives every lane the summary of all the warp's scores. */
static __device__ summary summary_of_warp(summary own)
{
    float largest = own.largest;

    for (int distance = 1; distance < WARP_SIZE; distance *= 2)
        largest = fmaxf(largest, __shfl_xor_sync(ALL_LANES, largest, distance));

    float sum = sum_relative_to(own, largest);
    for (int distance = 1; distance < WARP_SIZE; distance *= 2)
        sum += __shfl_xor_sync(ALL_LANES, sum, distance);
    return {largest, sum};
}

/** Loads every `threads`-th score from column `first` on. Scores past the row's end are masked. */
template <int CHUNKS>
static __device__ void load(float *v, const float *x, int first, int threads, int columns)
{
#pragma unroll
    for (int c = 0; c < CHUNKS; c++)
        v[c] = first + c * threads < columns ? x[first + c * threads] : -INFINITY;
}

/** Adds the scores in `v` to the summary `s`, and replaces each by its term of the new sum. */
template <int CHUNKS> static __device__ summary absorb(summary s, float *v)
{
    float largest = s.largest;

#pragma unroll
    for (int c = 0; c < CHUNKS; c++)
        largest = fmaxf(largest, v[c]);

    float sum = sum_relative_to(s, largest);
#pragma unroll
    for (int c = 0; c < CHUNKS; c++) {
        v[c] = __expf(v[c] - largest);
        sum += v[c];
    }
    return {largest, sum};
}

/** A warp takes a row of up to CHUNKS * WARP_SIZE scores. */
template <int CHUNKS> static __global__ void short_rows(problem_job job)
{
    const int lane = threadIdx.x, row = blockIdx.x * SHORT_ROWS_PER_BLOCK + threadIdx.y;
    const size_t start = (size_t)row * job.columns;
    float v[CHUNKS];

    if (row >= job.rows) // A whole warp leaves, so no shuffle misses a lane.
        return;
    load<CHUNKS>(v, job.x + start, lane, WARP_SIZE, job.columns);

    const summary own = absorb<CHUNKS>(empty_summary(), v), all = summary_of_warp(own);
    const float scale = __expf(own.largest - all.largest) / all.sum;
    float *y = job.y + start + lane;
#pragma unroll
    for (int c = 0; c < CHUNKS; c++)
        if (c * WARP_SIZE + lane < job.columns)
            y[c * WARP_SIZE] = v[c] * scale;
}

/** A block takes a row of any length. */
static __global__ void __launch_bounds__(MAX_THREADS) long_rows(problem_job job)
{
    __shared__ summary of_warp[MAX_THREADS / WARP_SIZE];
    const int t = threadIdx.x, threads = blockDim.x, warp = t / WARP_SIZE, lane = t % WARP_SIZE;
    const float *x = job.x + (size_t)blockIdx.x * job.columns;
    float *y = job.y + (size_t)blockIdx.x * job.columns;
    float v[LONG_ROW_CHUNKS];
    summary own = empty_summary();

    for (int first = t; first < job.columns; first += LONG_ROW_CHUNKS * threads) {
        load<LONG_ROW_CHUNKS>(v, x, first, threads, job.columns);
        own = absorb<LONG_ROW_CHUNKS>(own, v);
    }

    own = summary_of_warp(own);
    if (lane == 0)
        of_warp[warp] = own;
    __syncthreads();

    // Every warp runs the second tree for itself, which saves a second barrier.
    const summary all =
        summary_of_warp(lane < threads / WARP_SIZE ? of_warp[lane] : empty_summary());
    const float scale = 1 / all.sum;

    for (int first = t; first < job.columns; first += LONG_ROW_CHUNKS * threads) {
        load<LONG_ROW_CHUNKS>(v, x, first, threads, job.columns);
#pragma unroll
        for (int c = 0; c < LONG_ROW_CHUNKS; c++)
            if (first + c * threads < job.columns)
                y[first + c * threads] = __expf(v[c] - all.largest) * scale;
    }
}

static void solve(problem_job job)
{
    static void (*const short_kernels[])(problem_job) = {
        short_rows<1>, short_rows<2>, short_rows<4>, short_rows<8>, short_rows<16>, short_rows<32>};

    if (job.columns <= SHORT_ROW) {
        const dim3 block(WARP_SIZE, SHORT_ROWS_PER_BLOCK);
        int chunk_bits = 0;

        while ((WARP_SIZE << chunk_bits) < job.columns)
            chunk_bits++;
        short_kernels[chunk_bits]<<<blocks_for(job.rows, block.y), block>>>(job);
    } else {
        const int warps = blocks_for(job.columns, 2 * LONG_ROW_CHUNKS * WARP_SIZE);

        long_rows<<<job.rows, min(warps * WARP_SIZE, MAX_THREADS)>>>(job);
    }
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Softmax", .run = solve)
