/**
 * @file
 * Scan each tile, scan the tiles' totals in the same way, and add those to the tiles.
 *
 * A thread has one element, and a block scans its tile in shared memory.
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

static void solve(problem_job job)
{
    scan(job.values, job.sums, (unsigned *)job.workspace, job.count);
}

PROBLEM_STEP(.title = "Scan, plain", .run = solve)
