/**
 * @file
 * Let a block march through the planes, with the neighbours in front and behind in registers.
 *
 * A thread owns one float4 of each plane, and a warp owns 128 columns of one row. The neighbours to
 * the left and right come from other lanes by shuffles, and those above and below from other warps
 * through a tile. The block's first and last warp only fetch the tile's halo.
 */
#include "problem.h"

enum { WARP_SIZE = 32, POINTS_PER_THREAD = 4 };

/** The part of the volume that one block computes. */
enum { BLOCK_PLANES = 8, BLOCK_ROWS = 8, BLOCK_COLUMNS = WARP_SIZE * POINTS_PER_THREAD };

/** A warp for each row, and two for the halo. */
enum { WARPS = BLOCK_ROWS + 2 };

static const unsigned ALL_LANES = 0xffffffff;

static __device__ float4 load_or_zero(const float *from, bool is_inside)
{
    return is_inside ? *(const float4 *)from : make_float4(0, 0, 0, 0);
}

static __device__ float weigh(const problem_job &job, float centre, float left, float right,
                              float up, float down, float front, float back)
{
    return job.centre * centre + job.left * left + job.right * right + job.up * up +
           job.down * down + job.front * front + job.back * back;
}

static __global__ void __launch_bounds__(WARPS *WARP_SIZE) stencil(problem_job job)
{
    __shared__ float4 tiles[2][WARPS][WARP_SIZE];
    const int lane = threadIdx.x, warp = threadIdx.y;
    const int x = blockIdx.x * BLOCK_COLUMNS + lane * POINTS_PER_THREAD;
    const int y = blockIdx.y * BLOCK_ROWS + warp - 1; // Warp 0 has the row above the block's own.
    const int first_z = blockIdx.z * BLOCK_PLANES, end_z = min(first_z + BLOCK_PLANES, job.planes);
    const ptrdiff_t plane = (ptrdiff_t)job.rows * job.columns;

    const bool is_inside = x < job.columns && y >= 0 && y < job.rows;
    const bool has_output = is_inside && warp >= 1 && warp <= BLOCK_ROWS;

    // A warp's first and last lane each lack one neighbour, which lies `side` columns away.
    const int side = lane == 0 ? -1 : POINTS_PER_THREAD;
    const bool has_side = has_output && (lane == 0 || lane == WARP_SIZE - 1) && x + side >= 0 &&
                          x + side < job.columns;

    ptrdiff_t i = first_z * plane + (ptrdiff_t)y * job.columns + x;
    float4 front = load_or_zero(job.in + i - plane, has_output && first_z > 0);
    float4 centre = load_or_zero(job.in + i, is_inside);
    float4 back = load_or_zero(job.in + i + plane, is_inside && first_z + 1 < job.planes);
    float beside = has_side ? job.in[i + side] : 0;

#pragma unroll 4
    for (int z = first_z; z < end_z; z++, i += plane) {
        // Ask now for what the next turn needs, so that it is under way during this one.
        const float4 next_back =
            load_or_zero(job.in + i + 2 * plane, is_inside && z + 2 <= end_z && z + 2 < job.planes);
        const float next_beside = has_side && z + 1 < end_z ? job.in[i + plane + side] : 0;

        // Two tiles take turns, so nobody overwrites the one that a slower warp still reads.
        tiles[z % 2][warp][lane] = centre;
        __syncthreads(); // Each warp reads the rows of the warps above and below it.

        const float from_left = __shfl_up_sync(ALL_LANES, centre.w, 1);
        const float from_right = __shfl_down_sync(ALL_LANES, centre.x, 1);
        if (has_output) {
            const float left = lane == 0 ? beside : from_left;
            const float right = lane == WARP_SIZE - 1 ? beside : from_right;
            const float4 up = tiles[z % 2][warp - 1][lane], down = tiles[z % 2][warp + 1][lane];

            *(float4 *)(job.out + i) =
                make_float4(weigh(job, centre.x, left, centre.y, up.x, down.x, front.x, back.x),
                            weigh(job, centre.y, centre.x, centre.z, up.y, down.y, front.y, back.y),
                            weigh(job, centre.z, centre.y, centre.w, up.z, down.z, front.z, back.z),
                            weigh(job, centre.w, centre.z, right, up.w, down.w, front.w, back.w));
        }
        front = centre;
        centre = back;
        back = next_back;
        beside = next_beside;
    }
}

static void solve(problem_job job)
{
    const dim3 grid(blocks_for(job.columns, BLOCK_COLUMNS), blocks_for(job.rows, BLOCK_ROWS),
                    blocks_for(job.planes, BLOCK_PLANES));

    stencil<<<grid, dim3(WARP_SIZE, WARPS)>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Stencil", .run = solve)
