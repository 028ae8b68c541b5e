/** @file
 * A block copies a piece of its row into a padded tile. Each thread scans a run of that tile alone,
 * and a scan of the runs' totals in shared memory joins them.
 */
#include "problem.h"

static __device__ int padded(unsigned i)
{
    return i + i / 32;
}

template <int THREADS, int RUN> __global__ void scan_row(problem_job job)
{
    __shared__ int tile[THREADS * RUN * 33 / 32], totals[THREADS];
    const int *x = job.x + (size_t)blockIdx.x * job.columns;
    int *y = job.y + (size_t)blockIdx.x * job.columns;
    const int t = threadIdx.x;
    int carry = 0;
    for (int first = 0; first < job.columns; first += THREADS * RUN) {
#pragma unroll
        for (int k = 0; k < RUN; k++) {
            const int i = k * THREADS + t;
            tile[padded(i)] = first + i < job.columns ? x[first + i] : 0;
        }
        __syncthreads();
        int v[RUN], s = 0;
#pragma unroll
        for (int k = 0; k < RUN; k++)
            v[k] = s += tile[padded(t * RUN) + k];
        totals[t] = s;
        __syncthreads();
        for (int d = 1; d < THREADS; d *= 2) {
            if (t >= d)
                s += totals[t - d];
            __syncthreads();
            totals[t] = s;
            __syncthreads();
        }
#pragma unroll
        for (int k = 0; k < RUN; k++)
            tile[padded(t * RUN) + k] = v[k] + carry + s - v[RUN - 1];
        carry += totals[THREADS - 1];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < RUN; k++) {
            const int i = k * THREADS + t;
            if (first + i < job.columns)
                y[first + i] = tile[padded(i)];
        }
    }
}

static void solve(problem_job job)
{
    if (job.columns <= 512)
        scan_row<32, 4><<<job.rows, 32>>>(job);
    else
        scan_row<256, 16><<<job.rows, 256>>>(job);
}

PROBLEM_STEP(.title = "Row scan", .run = solve)
