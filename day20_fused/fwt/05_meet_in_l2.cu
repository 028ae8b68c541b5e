/**
 * @file
 * Start the second pass while the first one's output is still in L2.
 *
 * One launch does both passes. Each block draws a ticket, which says what it is to do, and the
 * tiles of columns follow a little more than one vector behind those of rows. A block waits only
 * for lower tickets, whose blocks have started, so none can wait for ever.
 *
 * Parent: day20/fwt/03
 */
#include "rounds.cuh"

/** A float4 holds the two lowest bits of an index. All other indices here count in float4. */
enum { FLOAT4_BITS = 2 };

/** The most stages of one column pass: what two windows cover. */
enum { COLUMN_BITS = 2 * WINDOW_BITS };

// The `cs` accesses tell L2 what it may drop first: all but the data between the two passes.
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

        v[slot] = i < end ? __ldcs(&x[i]) : float4{};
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
        v[slot] = __ldcs(&y[in_strip(top, slot, width_bits, pitch_bits)]);

    //> [03] Run the stages of the bits that pick a row, and store the strip.
    unsigned stages = ((1u << bits) - 1) << width_bits;
    stages = round_at(v, top, stages);
    exchange(v, top, middle);
    round_at(v, middle, stages);
    for (int slot = 0; slot < SLOTS; slot++)
        __stcs(&y[in_strip(middle, slot, width_bits, pitch_bits)], v[slot]);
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

/** What a ticket stands for: a tile of rows or of columns, and which. */
struct work {
    bool is_row;
    unsigned number;
};

/** First `lead` tiles of rows, then columns and rows by turns, then the columns that are left. */
static __device__ work work_of(unsigned ticket, unsigned tiles, unsigned lead)
{
    if (ticket < lead)
        return {true, ticket};
    if (ticket >= 2 * tiles - lead)
        return {false, ticket - tiles};

    const unsigned turn = ticket - lead;
    return turn % 2 == 0 ? work{false, turn / 2} : work{true, lead + turn / 2};
}

/** A vector has 2^bits tiles of rows, and as many of columns. */
static __global__ void __launch_bounds__(THREADS, 2)
    transform_both(fwt_job job, int bits, unsigned lead)
{
    unsigned *next_ticket = (unsigned *)job.workspace, *rows_done_of_vector = next_ticket + 1;
    unsigned *ticket = (unsigned *)tile; // The tile is not in use yet, so it lends a word.

    //> Draw this block's ticket, and let all of its threads see it in *ticket.
    if (threadIdx.x == 0)
        *ticket = atomicAdd(next_ticket, 1);
    __syncthreads();

    const work mine = work_of(*ticket, gridDim.x / 2, lead);
    unsigned *rows_done = &rows_done_of_vector[mine.number >> bits];

    //> Do the tile. Rows count themselves in *rows_done, and columns wait for all of theirs.
    if (!mine.is_row && threadIdx.x == 0) {
        while (*(volatile unsigned *)rows_done < (1u << bits)) {
        }
        __threadfence(); // The block's loads must come after the count was seen.
    }
    __syncthreads(); // All wait for thread 0, and all have read the ticket before the tile is used.
    if (mine.is_row)
        row_tile(job, mine.number);
    else
        column_tile((float4 *)job.y, mine.number, TILE_BITS, bits);
    __syncthreads(); // Every thread has stored its part.
    if (mine.is_row && threadIdx.x == 0) {
        __threadfence(); // The block's stores must be seen before the count is.
        atomicAdd(rows_done, 1);
    }
}

/** One counter for the tickets, and one for each vector. A very long vector counts as several. */
static double counter_bytes(fwt_job job)
{
    const int vector_bits = min(max(job.n - FLOAT4_BITS, TILE_BITS), TILE_BITS + COLUMN_BITS);

    return sizeof(unsigned) * (1 + (float4_count(job) >> vector_bits));
}

static void launch(fwt_job job)
{
    const unsigned tiles = blocks_for(float4_count(job), 1 << TILE_BITS);
    const int bits = min(job.n - FLOAT4_BITS - TILE_BITS, COLUMN_BITS);
    int done = TILE_BITS + COLUMN_BITS;

    allow_tile(transform_rows);
    allow_tile(transform_columns);
    allow_tile(transform_both);
    if (bits <= 0) {
        transform_rows<<<tiles, THREADS, TILE_BYTES>>>(job);
    } else {
        const unsigned lead = min((1u << bits) + job.tunable, tiles);

        CUDA_CHECK(cudaMemsetAsync(job.workspace, 0, counter_bytes(job)));
        transform_both<<<2 * tiles, THREADS, TILE_BYTES>>>(job, bits, lead);
    }
    for (; done < job.n - FLOAT4_BITS; done += COLUMN_BITS)
        transform_columns<<<tiles, THREADS, TILE_BYTES>>>(
            (float4 *)job.y, done, min(job.n - FLOAT4_BITS - done, COLUMN_BITS));
    CUDA_CHECK(cudaGetLastError());
}

FWT_STEP(.title = "Two passes meet in L2", .run = launch, .tunable = {"lead", 0, 100, 4096},
         .limit = needs_float4, .workspace_name = "the counters", .workspace_bytes = counter_bytes)
