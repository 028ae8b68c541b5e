/**
 * @file
 * Let a cluster of blocks hold one vector.
 *
 * The blocks of a cluster run at the same time, and can write to each other's shared memory. The
 * first window is at the top of the whole vector. Once its stages are done, each block's part is a
 * vector of its own, so the first exchange sends every float4 to the block that owns it.
 */
#include "rounds.cuh"

#include <cooperative_groups.h>

/** A float4 holds the two lowest bits of an index. All other indices here count in float4. */
enum { FLOAT4_BITS = 2 };

/** The most stages of one column pass: what two windows cover. */
enum { COLUMN_BITS = 2 * WINDOW_BITS };

/** Eight blocks are the largest cluster that every card with clusters can run. */
enum { MAX_CLUSTER_BITS = 3 };

static __device__ void row_tile(const fwt_job &job, size_t number)
{
    const int bits = min(job.n - FLOAT4_BITS, TILE_BITS), top = TILE_BITS - WINDOW_BITS,
              middle = WINDOW_BITS;
    const size_t first = number << TILE_BITS;
    const unsigned end = min(float4_count(job) - first, (size_t)1 << TILE_BITS); // Of the data.
    const float4 *x = (const float4 *)job.x + first;
    float4 *y = (float4 *)job.y + first;
    unsigned stages = (1u << bits) - 1;
    float4 v[SLOTS];

    //> [01 02] Load the tile up to `end`, run its stages in three rounds, and store it.
    for (int slot = 0; slot < SLOTS; slot++) {
        const unsigned i = index_of(threadIdx.x, top, slot);

        v[slot] = i < end ? x[i] : float4{};
    }
    for (int slot = 0; slot < SLOTS; slot++)
        v[slot] = first_two_stages(v[slot], job.scale);
    stages = round_at(v, top, stages);
    exchange(v, top, 0);
    stages = round_at(v, 0, stages);
    exchange(v, 0, middle);
    round_at(v, middle, stages);
    for (int slot = 0; slot < SLOTS; slot++) {
        const unsigned i = index_of(threadIdx.x, middle, slot);

        if (i < end)
            y[i] = v[slot];
    }
}

/** How far tile index i lies from the strip's corner. A row of the matrix is 2^pitch_bits long. */
static __device__ size_t from_corner(unsigned i, int width_bits, int pitch_bits)
{
    const size_t row = i >> width_bits, column = i % (1u << width_bits);

    return (row << pitch_bits) + column;
}

/** The same for one of this thread's slots. The thread's part and the slot's simply add up. */
static __device__ size_t in_strip(int window, int slot, int width_bits, int pitch_bits)
{
    return from_corner(index_of(threadIdx.x, window, 0), width_bits, pitch_bits) +
           from_corner(slot << window, width_bits, pitch_bits);
}

/** Transforms the columns of one strip, in place. A matrix has 2^bits rows of 2^pitch_bits. */
static __device__ void column_tile(float4 *y, size_t number, int pitch_bits, int bits)
{
    const int width_bits = TILE_BITS - bits, top = TILE_BITS - WINDOW_BITS, middle = WINDOW_BITS;
    const size_t columns_before = number << width_bits; // In all earlier strips, of all matrices.
    const size_t left = columns_before % ((size_t)1 << pitch_bits);
    float4 v[SLOTS];

    //> [03] Find the strip's corner, and load it with the window at the top.
    y += ((columns_before - left) << bits) + left;
    for (int slot = 0; slot < SLOTS; slot++)
        v[slot] = y[in_strip(top, slot, width_bits, pitch_bits)];

    //> [03] Run the stages of the bits that pick a row, and store the strip.
    unsigned stages = ((1u << bits) - 1) << width_bits;
    stages = round_at(v, top, stages);
    exchange(v, top, middle);
    round_at(v, middle, stages);
    for (int slot = 0; slot < SLOTS; slot++)
        y[in_strip(middle, slot, width_bits, pitch_bits)] = v[slot];
}

static __global__ void __launch_bounds__(THREADS, 2) transform_rows(fwt_job job)
{
    row_tile(job, blockIdx.x);
}

static __global__ void __launch_bounds__(THREADS, 2)
    transform_columns(float4 *y, int pitch_bits, int bits)
{
    column_tile(y, blockIdx.x, pitch_bits, bits);
}

template <int CLUSTER_BITS>
static __global__ void __launch_bounds__(THREADS, 2) transform_cluster(fwt_job job)
{
#if __CUDA_ARCH__ >= 900
    const cooperative_groups::cluster_group cluster = cooperative_groups::this_cluster();
    const int top = TILE_BITS + CLUSTER_BITS - WINDOW_BITS, last = TILE_BITS - WINDOW_BITS;
    const unsigned rank = blockIdx.x % (1 << CLUSTER_BITS), vector = blockIdx.x >> CLUSTER_BITS;
    const unsigned thread = rank * THREADS + threadIdx.x; // Among all of the cluster's threads.
    const float4 *x = (const float4 *)job.x + ((size_t)vector << (TILE_BITS + CLUSTER_BITS));
    float4 *my_part = (float4 *)job.y + ((size_t)blockIdx.x << TILE_BITS);
    float4 v[SLOTS];

    cluster.barrier_arrive(); // Tells the others that this block has started.
    for (int slot = 0; slot < SLOTS; slot++)
        v[slot] = x[index_of(thread, top, slot)];
    for (int slot = 0; slot < SLOTS; slot++)
        v[slot] = first_two_stages(v[slot], job.scale);
    unsigned stages = round_at(v, top, ~0u); // Every bit has a stage.

    //> Send each float4 to the block that owns it, and take this block's at window 0.
    cluster.barrier_wait(); // No block may be written to before it has started.
    for (int slot = 0; slot < SLOTS; slot++) {
        const unsigned i = index_of(thread, top, slot);
        const unsigned owner = i >> TILE_BITS, place = swizzle(i) % (1 << TILE_BITS);

        *cluster.map_shared_rank(&tile[place], owner) = v[slot];
    }
    cluster.sync();
    take(v, 0);

    //> Run the stages that are left, and store this block's part.
    for (int window = 0; window < last; window += WINDOW_BITS) {
        stages = round_at(v, window, stages);
        exchange(v, window, window + WINDOW_BITS);
    }
    round_at(v, last, stages);
    for (int slot = 0; slot < SLOTS; slot++)
        my_part[index_of(threadIdx.x, last, slot)] = v[slot];
#endif
}

static void launch_rows(fwt_job job, unsigned tiles, int cluster_bits)
{
    static void (*const kernels[])(fwt_job) = {transform_rows, transform_cluster<1>,
                                               transform_cluster<2>, transform_cluster<3>};
    cudaLaunchAttribute size = {cudaLaunchAttributeClusterDimension};
    cudaLaunchConfig_t config = {};

    config.gridDim = tiles;
    config.blockDim = THREADS;
    config.dynamicSmemBytes = TILE_BYTES;
    config.attrs = &size;
    config.numAttrs = 1;
    size.val.clusterDim = {1u << cluster_bits, 1, 1};
    allow_tile(kernels[cluster_bits]);
    CUDA_CHECK(cudaLaunchKernelEx(&config, kernels[cluster_bits], job));
}

static void launch(fwt_job job)
{
    const unsigned tiles = blocks_for(float4_count(job), 1 << TILE_BITS);
    int done = min(max(job.n - FLOAT4_BITS, TILE_BITS), TILE_BITS + MAX_CLUSTER_BITS);

    allow_tile(transform_columns);
    launch_rows(job, tiles, done - TILE_BITS);
    for (; done < job.n - FLOAT4_BITS; done += COLUMN_BITS)
        transform_columns<<<tiles, THREADS, TILE_BYTES>>>(
            (float4 *)job.y, done, min(job.n - FLOAT4_BITS - done, COLUMN_BITS));
    CUDA_CHECK(cudaGetLastError());
}

FWT_STEP(.title = "One vector in a cluster", .run = launch, .needs = {90, "thread block clusters"},
         .limit = needs_float4)
