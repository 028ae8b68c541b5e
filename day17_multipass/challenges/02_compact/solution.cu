/**
 * @file
 * Compact in one trip: close the gaps in shared memory, and look back to learn where the tile goes.
 *
 * A kept value's place is the number of kept values before it, which is a scan. Each warp packs its
 * kept values into its own part of shared memory. The block looks back for the number that earlier
 * tiles keep, and each warp then stores its values as one run of neighbours.
 */
#include "problem.h"

enum { THREADS = 256, WARP_SIZE = 32, WARPS = THREADS / WARP_SIZE };

/** A row is what a warp loads with one instruction. Each warp has ROWS neighbouring rows. */
enum { ROW = 4 * WARP_SIZE, ROWS = 11, TILE = WARPS * ROWS * ROW };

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

/** Past the end of the array this gives the threshold itself, which is never kept. */
static __device__ float value_at(problem_job job, int i)
{
    return i < job.count ? job.values[i] : job.threshold;
}

static __global__ void __launch_bounds__(THREADS)
    compact(problem_job job, unsigned *next_ticket, uint64_t *statuses)
{
    __shared__ float packed[WARPS][ROWS * ROW];
    __shared__ unsigned ticket, warp_totals[WARPS], before_warp[WARPS];
    const unsigned t = threadIdx.x, warp = t / WARP_SIZE, lane = t % WARP_SIZE;

    if (t == 0)
        ticket = atomicAdd(next_ticket, 1);
    __syncthreads(); // All threads need the ticket.

    const unsigned tile = ticket, first = tile * TILE + warp * ROWS * ROW + 4 * lane;
    float4 v[ROWS];

    if ((tile + 1) * TILE <= (unsigned)job.count) {
#pragma unroll
        for (int row = 0; row < ROWS; row++)
            v[row] = *(const float4 *)(job.values + first + row * ROW);
    } else {
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            const int i = first + row * ROW;

            v[row] = make_float4(value_at(job, i), value_at(job, i + 1), value_at(job, i + 2),
                                 value_at(job, i + 3));
        }
    }

    // Pack the values that the warp keeps, row after row.
    unsigned warp_total = 0;
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const float four[4] = {v[row].x, v[row].y, v[row].z, v[row].w};
        unsigned own = 0;

        for (int k = 0; k < 4; k++)
            own += four[k] > job.threshold;

        const unsigned through_lane = scan_warp(own, lane);
        unsigned place = warp_total + through_lane - own;

        for (int k = 0; k < 4; k++)
            if (four[k] > job.threshold)
                packed[warp][place++] = four[k];
        warp_total += __shfl_sync(ALL_LANES, through_lane, WARP_SIZE - 1);
    }
    if (lane == 0)
        warp_totals[warp] = warp_total;
    __syncthreads(); // Warp 0 needs all warps' totals.

    if (warp == 0) {
        const unsigned own = lane < WARPS ? warp_totals[lane] : 0;
        const unsigned through_warp = scan_warp(own, lane);
        const unsigned total = __shfl_sync(ALL_LANES, through_warp, WARP_SIZE - 1);
        const unsigned before_tile = look_back(statuses, tile, total, lane);

        if (lane < WARPS)
            before_warp[lane] = before_tile + through_warp - own;
        if (lane == 0 && tile == gridDim.x - 1)
            *job.kept_count = before_tile + total;
    }
    __syncthreads(); // The other warps wait here while warp 0 looks back.

    float *run = job.kept + before_warp[warp];
    for (unsigned i = lane; i < warp_total; i += WARP_SIZE)
        run[i] = packed[warp][i];
}

static void solve(problem_job job)
{
    const unsigned tiles = blocks_for(job.count, TILE);
    uint64_t *statuses = (uint64_t *)job.workspace;
    unsigned *next_ticket = (unsigned *)(statuses + tiles);

    CUDA_CHECK(cudaMemsetAsync(job.workspace, 0, tiles * sizeof *statuses + sizeof *next_ticket));
    compact<<<tiles, THREADS>>>(job, next_ticket, statuses);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Compact", .run = solve)
