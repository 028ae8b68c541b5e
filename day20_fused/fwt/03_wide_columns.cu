/**
 * @file
 * Give the column pass the same rounds, and keep it wide.
 *
 * Its tile is a strip of at least 256 bytes in each of up to 256 rows. The low bits of a tile index
 * pick the column and have no stages, so two windows and one exchange are enough.
 */
#include "rounds.cuh"

/** A float4 holds the two lowest bits of an index. All other indices here count in float4. */
enum { FLOAT4_BITS = 2 };

/** The most stages of one column pass: what two windows cover. */
enum { COLUMN_BITS = 2 * WINDOW_BITS };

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

    //> Find the strip's corner, and load it with the window at the top.
    y += ((columns_before - left) << bits) + left;
    for (int slot = 0; slot < SLOTS; slot++)
        v[slot] = y[in_strip(top, slot, width_bits, pitch_bits)];

    //> Run the stages of the bits that pick a row, and store the strip.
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

static void launch(fwt_job job)
{
    const unsigned tiles = blocks_for(float4_count(job), 1 << TILE_BITS);
    int done = TILE_BITS;

    allow_tile(transform_rows);
    allow_tile(transform_columns);
    transform_rows<<<tiles, THREADS, TILE_BYTES>>>(job);
    for (; done < job.n - FLOAT4_BITS; done += COLUMN_BITS)
        transform_columns<<<tiles, THREADS, TILE_BYTES>>>(
            (float4 *)job.y, done, min(job.n - FLOAT4_BITS - done, COLUMN_BITS));
    CUDA_CHECK(cudaGetLastError());
}

FWT_STEP(.title = "A wide column pass", .run = launch, .limit = needs_float4)
