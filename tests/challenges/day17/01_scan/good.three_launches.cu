/**
 * @file
 * One launch sums each tile, one block scans those sums, and a third launch scans each tile.
 */
#include "problem.h"

#define ALL 0xffffffffu
#define THREADS 256
#define EACH 16
#define TILE (THREADS * EACH)

static __device__ unsigned warp_scan(unsigned own)
{
    for (int d = 1; d < 32; d *= 2) {
        const unsigned lower = __shfl_up_sync(ALL, own, d);
        if (threadIdx.x % 32 >= d)
            own += lower;
    }
    return own;
}

/** Returns the sum of `own` over the lower threads, and sets `total` to that over all threads. */
static __device__ unsigned block_before(unsigned own, unsigned *total)
{
    __shared__ unsigned totals[32];
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, upto = warp_scan(own);
    if (lane == 31)
        totals[warp] = upto;
    __syncthreads();
    const unsigned t = lane < blockDim.x / 32 ? totals[lane] : 0, s = warp_scan(t);
    __syncthreads(); // The next call writes totals again.
    *total = __shfl_sync(ALL, s, 31);
    return __shfl_sync(ALL, s - t, warp) + upto - own;
}

static __global__ void scan_totals(unsigned *totals, int count)
{
    unsigned carry = 0, total;
    for (int first = 0; first < count; first += blockDim.x) {
        const int i = first + threadIdx.x;
        const unsigned before = block_before(i < count ? totals[i] : 0, &total);
        if (i < count)
            totals[i] = carry + before;
        carry += total;
    }
}

static __global__ void scan(problem_job job, const unsigned *totals)
{
    unsigned carry = totals[blockIdx.x], total;
    for (int k = 0; k < TILE; k += THREADS) {
        const int i = blockIdx.x * TILE + k + threadIdx.x;
        const unsigned own = i < job.count ? job.values[i] : 0, before = block_before(own, &total);
        if (i < job.count)
            job.sums[i] = carry + before + own;
        carry += total;
    }
}

static __global__ void tile_totals(problem_job job, unsigned *totals)
{
    unsigned own = 0, total;
    for (int k = 0; k < TILE; k += THREADS) {
        const int i = blockIdx.x * TILE + k + threadIdx.x;
        if (i < job.count)
            own += job.values[i];
    }
    block_before(own, &total);
    if (threadIdx.x == 0)
        totals[blockIdx.x] = total;
}

static void solve(problem_job job)
{
    const int tiles = (job.count + TILE - 1) / TILE;
    unsigned *totals = (unsigned *)job.workspace;
    tile_totals<<<tiles, THREADS>>>(job, totals);
    scan_totals<<<1, THREADS>>>(totals, tiles);
    scan<<<tiles, THREADS>>>(job, totals);
}

PROBLEM_STEP(.title = "Scan", .run = solve)
