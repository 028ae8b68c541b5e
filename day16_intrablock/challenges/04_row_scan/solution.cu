/**
 * @file
 * Scan at every level: within an int4, across a warp, across a block's warps, and along the row.
 *
 * At each level, a part scans its own elements, and then adds the total of all parts before it.
 * A warp takes a stretch of neighbouring elements, the warps' stretches make a tile, and the tiles
 * of a row are done one after another. A short row has one warp, and so needs no barrier.
 */
#include "problem.h"

enum {
    WARP_SIZE = 32,
    BLOCK_WARPS = 8,
    CHUNK = 4 * WARP_SIZE
}; // A chunk is an int4 for each lane.

static const unsigned ALL_LANES = 0xffffffff;

static __device__ bool is_in_row(int column, int columns)
{
    return column >= 0 && column < columns;
}

/** Loads four elements, of which the first is aligned. Those outside the row count as 0. */
static __device__ int4 load_four(const int *x, int column, int columns)
{
    if (column >= 0 && column + 3 < columns)
        return *(const int4 *)(x + column);
    return {is_in_row(column, columns) ? x[column] : 0,
            is_in_row(column + 1, columns) ? x[column + 1] : 0,
            is_in_row(column + 2, columns) ? x[column + 2] : 0,
            is_in_row(column + 3, columns) ? x[column + 3] : 0};
}

/** Stores four elements, of which the first is aligned, except for those outside the row. */
static __device__ void store_four(int *y, int column, int columns, int4 v)
{
    if (column >= 0 && column + 3 < columns) {
        *(int4 *)(y + column) = v;
        return;
    }

    const int elements[] = {v.x, v.y, v.z, v.w};
#pragma unroll
    for (int i = 0; i < 4; i++)
        if (is_in_row(column + i, columns))
            y[column + i] = elements[i];
}

static __device__ int4 plus(int4 v, int amount)
{
    return {v.x + amount, v.y + amount, v.z + amount, v.w + amount};
}

/** Gives each lane the sum of `own` over itself and all lower lanes. */
static __device__ int scan_warp(int own, int lane)
{
    for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
        const int lower = __shfl_up_sync(ALL_LANES, own, distance);

        if (lane >= distance)
            own += lower;
    }
    return own;
}

/** Scans the CHUNKS chunks that a warp holds, and gives every lane their total. */
template <int CHUNKS> static __device__ int scan_stretch(int4 *v, int lane)
{
    int total = 0;

#pragma unroll
    for (int c = 0; c < CHUNKS; c++) {
        v[c].y += v[c].x;
        v[c].z += v[c].y;
        v[c].w += v[c].z;

        const int in_lower_lanes = scan_warp(v[c].w, lane) - v[c].w;
        v[c] = plus(v[c], total + in_lower_lanes);
        total = __shfl_sync(ALL_LANES, v[c].w, WARP_SIZE - 1);
    }
    return total;
}

/** WARPS is the number of warps for a row: 1, or all of the block's. */
template <int WARPS, int CHUNKS> static __global__ void scan_rows(problem_job job)
{
    __shared__ int of_warp[WARPS];
    const int STRETCH = CHUNKS * CHUNK, TILE = WARPS * STRETCH;
    const int lane = threadIdx.x % WARP_SIZE, warp = threadIdx.x / WARP_SIZE;
    const int row = blockIdx.x * blockDim.y + threadIdx.y;
    const size_t start = (size_t)row * job.columns;
    int in_earlier_tiles = 0;

    if (row >= job.rows)
        return;
    // The first tile starts up to three elements before the row, where an int4 is aligned.
    for (int tile = -(int)(start % 4); tile < job.columns; tile += TILE) {
        const int column = tile + warp * STRETCH + 4 * lane;
        int4 v[CHUNKS];

#pragma unroll
        for (int c = 0; c < CHUNKS; c++)
            v[c] = load_four(job.x + start, column + c * CHUNK, job.columns);

        int total = scan_stretch<CHUNKS>(v, lane), in_lower_warps = 0;
        if (WARPS > 1) {
            if (lane == 0)
                of_warp[warp] = total;
            __syncthreads();
            total = 0;
            for (int w = 0; w < WARPS; w++) {
                in_lower_warps += w < warp ? of_warp[w] : 0;
                total += of_warp[w];
            }
            __syncthreads(); // The next tile writes of_warp again.
        }

#pragma unroll
        for (int c = 0; c < CHUNKS; c++)
            store_four(job.y + start, column + c * CHUNK, job.columns,
                       plus(v[c], in_earlier_tiles + in_lower_warps));
        in_earlier_tiles += total;
    }
}

template <int WARPS, int CHUNKS> static void launch(problem_job job)
{
    const dim3 block(WARPS * WARP_SIZE, BLOCK_WARPS / WARPS);

    scan_rows<WARPS, CHUNKS><<<blocks_for(job.rows, block.y), block>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

static void solve(problem_job job)
{
    if (job.columns <= 256)
        launch<1, 1>(job);
    else if (job.columns <= 2048)
        launch<1, 4>(job);
    else
        launch<BLOCK_WARPS, 4>(job);
}

PROBLEM_STEP(.title = "Row scan", .run = solve)
