/**
 * @file
 * Fill every block, with as many vectors as it takes.
 *
 * A block for each short vector is a few threads and a few bytes, and an SM holds only so many
 * blocks. The tile now has one size. Its high index bits pick the vector, and have no stages.
 */
#include "windows.cuh"

/** A float4 holds the two lowest bits of an index. All other indices here count in float4. */
enum { FLOAT4_BITS = 2 };

/**
 * `stages` has a 1 for each bit of the tile index whose stage is still to do. Runs those that are
 * in the window, and returns the others.
 */
static inline __device__ unsigned round_at(float4 *v, int window, unsigned stages)
{
#pragma unroll
    for (int distance = 1; distance < SLOTS; distance *= 2) {
        if (stages & (distance << window)) {
#pragma unroll
            for (int pair = 0; pair < SLOTS / 2; pair++) {
                const unsigned slot = lower_of_pair(pair, distance);
                butterfly(&v[slot], &v[slot + distance]);
            }
        }
    }
    return stages & ~((SLOTS - 1) << window);
}

/** Moves the window from bit `from` to bit `to`. All threads of the block call it together. */
static inline __device__ void exchange(float4 *v, int from, int to)
{
    for (int slot = 0; slot < SLOTS; slot++)
        *place_of(from, slot) = v[slot];
    __syncthreads(); // Each thread takes what others have written.
    for (int slot = 0; slot < SLOTS; slot++)
        v[slot] = *place_of(to, slot);
}

static __global__ void __launch_bounds__(THREADS, 2) transform_rows(fwt_job job)
{
    const int bits = job.n - FLOAT4_BITS, top = TILE_BITS - WINDOW_BITS, middle = WINDOW_BITS;
    const size_t first = (size_t)blockIdx.x << TILE_BITS;
    const unsigned end = min(float4_count(job) - first, (size_t)1 << TILE_BITS); // Of the data.
    const float4 *x = (const float4 *)job.x + first;
    float4 *y = (float4 *)job.y + first;
    unsigned stages = (1u << bits) - 1;
    float4 v[SLOTS];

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

static void launch(fwt_job job)
{
    allow_tile(transform_rows);
    transform_rows<<<blocks_for(float4_count(job), 1 << TILE_BITS), THREADS, TILE_BYTES>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

static const char *fits_one_block(int n)
{
    return n > 14 ? "a vector must fit one block: N is at most 14" : needs_float4(n);
}

FWT_STEP(.title = "Many vectors in a block", .run = launch, .limit = fits_one_block)
