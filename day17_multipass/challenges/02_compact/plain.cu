/**
 * @file
 * Mark the values to keep with a 1, scan the marks, and move each value to the place that it gets.
 *
 * The scan is the plain one of the challenge before, unchanged.
 */
#include "problem.h"

enum { TILE = 256 };

/** `sums` may be the same array as `values`. */
static __global__ void scan_tiles(const unsigned *values, unsigned *sums, unsigned *totals,
                                  unsigned count)
{
    __shared__ unsigned tile[TILE];
    const unsigned t = threadIdx.x, i = blockIdx.x * TILE + t;

    tile[t] = i < count ? values[i] : 0;
    for (unsigned stride = 1; stride < TILE; stride *= 2) {
        __syncthreads(); // This round reads what the round before wrote.
        const unsigned earlier = t >= stride ? tile[t - stride] : 0;
        __syncthreads(); // All have read before any writes.
        tile[t] += earlier;
    }
    if (i < count)
        sums[i] = tile[t];
    if (t == TILE - 1)
        totals[blockIdx.x] = tile[t];
}

static __global__ void add_earlier_tiles(unsigned *sums, const unsigned *scanned_totals,
                                         unsigned count)
{
    const unsigned i = blockIdx.x * TILE + threadIdx.x;

    if (blockIdx.x > 0 && i < count)
        sums[i] += scanned_totals[blockIdx.x - 1];
}

static void scan(const unsigned *values, unsigned *sums, unsigned *spare, unsigned count)
{
    const unsigned tiles = blocks_for(count, TILE);
    unsigned *totals = spare;

    scan_tiles<<<tiles, TILE>>>(values, sums, totals, count);
    if (tiles > 1) {
        scan(totals, totals, spare + tiles, tiles);
        add_earlier_tiles<<<tiles, TILE>>>(sums, totals, count);
    }
    CUDA_CHECK(cudaGetLastError());
}

static __global__ void mark(problem_job job, unsigned *marks)
{
    const int i = blockIdx.x * TILE + threadIdx.x;

    if (i < job.count)
        marks[i] = job.values[i] > job.threshold;
}

/** `kept_so_far[i]` says how many of the values 0 to i are kept. */
static __global__ void move(problem_job job, const unsigned *kept_so_far)
{
    const int i = blockIdx.x * TILE + threadIdx.x;

    if (i < job.count && job.values[i] > job.threshold)
        job.kept[kept_so_far[i] - 1] = job.values[i];
    if (i == job.count - 1)
        *job.kept_count = kept_so_far[i];
}

static void solve(problem_job job)
{
    const unsigned tiles = blocks_for(job.count, TILE);
    unsigned *marks = (unsigned *)job.workspace;

    mark<<<tiles, TILE>>>(job, marks);
    scan(marks, marks, marks + job.count, job.count);
    move<<<tiles, TILE>>>(job, marks);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Compact, plain", .run = solve)
