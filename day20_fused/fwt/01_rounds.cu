/**
 * @file
 * Do every stage in registers, four at a time.
 *
 * A shuffle moves each value once for one stage. An exchange moves it twice for four. Three windows
 * cover a vector, and the first and last leave neighbouring lanes at neighbouring addresses.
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
    //> Run the butterflies of each bit of the window whose stage is still to do.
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
    //> Trade values with the other threads, through the tile.
    for (int slot = 0; slot < SLOTS; slot++)
        *place_of(from, slot) = v[slot];
    __syncthreads(); // Each thread takes what others have written.
    for (int slot = 0; slot < SLOTS; slot++)
        v[slot] = *place_of(to, slot);
}

/** A vector is 2^BITS float4. */
template <int BITS> static __global__ void __launch_bounds__(THREADS, 2) transform_rows(fwt_job job)
{
    const int top = BITS - WINDOW_BITS, middle = min(top, WINDOW_BITS);
    const size_t first = (size_t)blockIdx.x << BITS;
    const float4 *x = (const float4 *)job.x + first;
    float4 *y = (float4 *)job.y + first;
    unsigned stages = (1u << BITS) - 1;
    float4 v[SLOTS];

    //> Load with the window at the top, scale, and run the two stages inside each float4.
    for (int slot = 0; slot < SLOTS; slot++) {
        const unsigned i = index_of(threadIdx.x, top, slot);

        v[slot] = x[i];
    }
    for (int slot = 0; slot < SLOTS; slot++)
        v[slot] = first_two_stages(v[slot], job.scale);
    //> Run the remaining stages in three rounds, and store from a window that coalesces.
    stages = round_at(v, top, stages);
    exchange(v, top, 0);
    stages = round_at(v, 0, stages);
    exchange(v, 0, middle);
    round_at(v, middle, stages);
    for (int slot = 0; slot < SLOTS; slot++) {
        const unsigned i = index_of(threadIdx.x, middle, slot);

        y[i] = v[slot];
    }
}

static void launch(fwt_job job)
{
    static void (*const kernels[])(fwt_job) = {
        transform_rows<4>,  transform_rows<5>,  transform_rows<6>,
        transform_rows<7>,  transform_rows<8>,  transform_rows<9>,
        transform_rows<10>, transform_rows<11>, transform_rows<12>};
    const int thread_bits = job.n - FLOAT4_BITS - WINDOW_BITS;

    allow_tile(kernels[thread_bits]);
    kernels[thread_bits]<<<job.batch, 1 << thread_bits, sizeof(float) << job.n>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

static const char *fits_one_block(int n)
{
    return n < 6 || n > 14 ? "a vector must fill one thread and fit one block: N = 6 to 14" : NULL;
}

FWT_STEP(.title = "Rounds in registers", .run = launch, .limit = fits_one_block)
