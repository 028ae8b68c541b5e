/**
 * @file
 * Scan in one trip: each block keeps its tile in registers while it looks back at earlier tiles.
 *
 * A block publishes its tile's total as soon as it has loaded the tile. Then it adds up the totals
 * of the tiles before it, backwards, until it meets one that already knows the sum from the start.
 * Tiles are given out by ticket, so a block waits only for blocks that have started.
 */
#include "problem.h"

enum { THREADS = 256, WARP_SIZE = 32, WARPS = THREADS / WARP_SIZE };

/** A row is what a warp loads with one instruction. Each warp has ROWS neighbouring rows. */
enum { ROW = 4 * WARP_SIZE, ROWS = 12, TILE = WARPS * ROWS * ROW };

static const unsigned ALL_LANES = 0xffffffff;

/** A tile's status has one of these flags in its upper 32 bits, and a sum in its lower 32 bits. */
enum {
    NOT_READY,  // What the memset leaves.
    OWN_TOTAL,  // The sum is that of this tile alone.
    FULL_TOTAL, // The sum is that of this tile and all tiles before it.
};

static __device__ uint64_t make_status(unsigned flag, unsigned sum)
{
    return ((uint64_t)flag << 32) | sum;
}

/** Gives every lane the sum of all lanes. */
static __device__ unsigned sum_warp(unsigned own)
{
    for (int stride = WARP_SIZE / 2; stride > 0; stride /= 2)
        own += __shfl_xor_sync(ALL_LANES, own, stride);
    return own;
}

/** Gives each lane the sum of itself and all lower lanes. */
static __device__ unsigned scan_warp(unsigned own, unsigned lane)
{
    for (unsigned stride = 1; stride < WARP_SIZE; stride *= 2) {
        const unsigned lower = __shfl_up_sync(ALL_LANES, own, stride);

        own += lane >= stride ? lower : 0;
    }
    return own;
}

/** One whole warp calls this. It publishes the tile's total, and returns that of all before it. */
static __device__ unsigned look_back(volatile uint64_t *statuses, int tile, unsigned total,
                                     int lane)
{
    unsigned found = 0, full_lanes = 0;

    if (lane == 0)
        statuses[tile] = make_status(OWN_TOTAL, total);
    for (int other = tile - 1 - lane; full_lanes == 0; other -= WARP_SIZE) {
        uint64_t status;

        do // Before tile 0 there is nothing, and the sum of nothing is 0.
            status = other >= 0 ? statuses[other] : make_status(FULL_TOTAL, 0);
        while (__ballot_sync(ALL_LANES, (status >> 32) == NOT_READY) != 0);
        full_lanes = __ballot_sync(ALL_LANES, (status >> 32) == FULL_TOTAL);
        if ((full_lanes & ((1u << lane) - 1)) == 0) // No nearer tile's sum includes this one.
            found += (unsigned)status;
    }

    const unsigned before = sum_warp(found);
    if (lane == 0)
        statuses[tile] = make_status(FULL_TOTAL, before + total);
    return before;
}

/** Loads elements i to i + 3, with zeros for those past the end. */
static __device__ uint4 load_four(const unsigned *values, unsigned i, unsigned count)
{
    return make_uint4(i < count ? values[i] : 0, i + 1 < count ? values[i + 1] : 0,
                      i + 2 < count ? values[i + 2] : 0, i + 3 < count ? values[i + 3] : 0);
}

static __device__ void store_four(unsigned *sums, unsigned i, unsigned count, uint4 v)
{
    const unsigned four[4] = {v.x, v.y, v.z, v.w};

    for (unsigned k = 0; k < 4; k++)
        if (i + k < count)
            sums[i + k] = four[k];
}

static __global__ void __launch_bounds__(THREADS)
    scan(problem_job job, unsigned *next_ticket, uint64_t *statuses)
{
    __shared__ unsigned ticket, warp_totals[WARPS], before_warp[WARPS];
    const unsigned t = threadIdx.x, warp = t / WARP_SIZE, lane = t % WARP_SIZE;

    if (t == 0)
        ticket = atomicAdd(next_ticket, 1);
    __syncthreads(); // All threads need the ticket.

    const unsigned tile = ticket, first = tile * TILE + warp * ROWS * ROW + 4 * lane;
    const bool is_whole = (tile + 1) * TILE <= (unsigned)job.count;
    uint4 v[ROWS];

    if (is_whole) {
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            v[row] = *(const uint4 *)(job.values + first + row * ROW);
    } else {
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            v[row] = load_four(job.values, first + row * ROW, job.count);
    }

    // Scan the warp's rows as if nothing came before them.
    unsigned before_row = 0;
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const unsigned own = v[row].x + v[row].y + v[row].z + v[row].w;
        const unsigned through_lane = scan_warp(own, lane);

        v[row].x += before_row + through_lane - own;
        v[row].y += v[row].x;
        v[row].z += v[row].y;
        v[row].w += v[row].z;
        before_row += __shfl_sync(ALL_LANES, through_lane, WARP_SIZE - 1);
    }
    if (lane == 0)
        warp_totals[warp] = before_row;
    __syncthreads(); // Warp 0 needs all warps' totals.

    if (warp == 0) {
        const unsigned own = lane < WARPS ? warp_totals[lane] : 0;
        const unsigned through_warp = scan_warp(own, lane);
        const unsigned total = __shfl_sync(ALL_LANES, through_warp, WARP_SIZE - 1);
        const unsigned before_tile = look_back(statuses, tile, total, lane);

        if (lane < WARPS)
            before_warp[lane] = before_tile + through_warp - own;
    }
    __syncthreads(); // The other warps wait here while warp 0 looks back.

    const unsigned before = before_warp[warp];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const uint4 sums =
            make_uint4(before + v[row].x, before + v[row].y, before + v[row].z, before + v[row].w);

        if (is_whole)
            *(uint4 *)(job.sums + first + row * ROW) = sums;
        else
            store_four(job.sums, first + row * ROW, job.count, sums);
    }
}

static void solve(problem_job job)
{
    const unsigned tiles = blocks_for(job.count, TILE);
    uint64_t *statuses = (uint64_t *)job.workspace;
    unsigned *next_ticket = (unsigned *)(statuses + tiles);

    CUDA_CHECK(cudaMemsetAsync(job.workspace, 0, tiles * sizeof *statuses + sizeof *next_ticket));
    scan<<<tiles, THREADS>>>(job, next_ticket, statuses);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Scan", .run = solve)
