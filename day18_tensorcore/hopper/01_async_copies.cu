/**
 * @file
 * Feed the Tensor Cores with `cp.async` and `ldmatrix`.
 *
 * `cp.async` brings the next tiles into shared memory without passing through registers, and one
 * `ldmatrix` loads four registers of fragments. So 8 loads serve 32 MMAs, and there is one barrier
 * for every 64 terms. Any card of compute capability 8.0 or later runs this.
 */
#include "kernels/async_tiles.cuh"
#include "tiles.cuh"

/** A block has TILE_ROWS x TILE_COLUMNS outputs. */
enum { TILE_ROWS = 128, TILE_COLUMNS = 128, STAGES = 2 };

/** A warp has 64 x 64 of them, which is DOWN x ACROSS fragments. */
enum { WARP_ROWS = 64, WARP_COLUMNS = 64, WARPS_ACROSS = TILE_COLUMNS / WARP_COLUMNS };
enum { DOWN = WARP_ROWS / FRAGMENT_ROWS, ACROSS = WARP_COLUMNS / FRAGMENT_COLUMNS };
enum { THREADS = TILE_ROWS / WARP_ROWS * WARPS_ACROSS * WARP_SIZE };

/** The tiles of one turn. A `uint4` is one piece. */
struct stage {
    uint4 a[TILE_ROWS][PIECES], b[TILE_COLUMNS][PIECES];
};

struct ring {
    stage stages[STAGES];
};

/** Where a piece lies in its row of a tile. The same piece of 8 rows then covers all banks. */
static __device__ unsigned swizzled(unsigned row, unsigned piece)
{
    return piece ^ (row % SWIZZLE_ROWS);
}

/** Starts this thread's copies of a tile, from the row `first` of an input with `rows` rows. */
template <int Rows>
static __device__ void start_tile(uint4 (&to)[Rows][PIECES], const hopper_job &job,
                                  const bfloat16 *input, unsigned rows, unsigned first,
                                  unsigned turn)
{
    enum { ROWS_AT_ONCE = THREADS / PIECES };
    const unsigned piece = threadIdx.x % PIECES, term = turn * DEPTH + piece * PIECE;

    //> Copy this thread's piece of each of its rows. What lies outside the input becomes zero.
#pragma unroll
    for (int i = 0; i < Rows; i += ROWS_AT_ONCE) {
        const unsigned row = i + threadIdx.x / PIECES;

        start_copy(&to[row][swizzled(row, piece)], &input[(first + row) * job.input_pitch + term],
                   first + row < rows && term < job.k);
    }
}

static __device__ void start_tiles(ring *r, unsigned turn, const hopper_job &job, unsigned top,
                                   unsigned left)
{
    stage *to = &r->stages[turn % STAGES];

    start_tile(to->a, job, job.a, job.m, top, turn);
    start_tile(to->b, job, job.b, job.n, left, turn);
    end_batch();
}

/** For a warp whose outputs start at `row` and `column` of the block's. */
static __device__ void add_products(float sum[DOWN][ACROSS][LANE_SUMS], const stage *from,
                                    unsigned row, unsigned column)
{
    // In each load of four 8 x 8 matrices, this lane gives the address of one row of one matrix.
    const unsigned lane = threadIdx.x % WARP_SIZE, matrix = lane / HALF, matrix_row = lane % HALF;

#pragma unroll
    for (int slice = 0; slice < SLICES; slice++) {
        __nv_bfloat162 a[DOWN][4], b[ACROSS / 2][4]; // One load gives the B of two MMAs.

        //> Load this slice of the warp's rows of A and of its columns of B.
        const unsigned a_row = row + (matrix % 2) * HALF + matrix_row;
        const unsigned b_row = column + (matrix / 2) * FRAGMENT_COLUMNS + matrix_row;
        const unsigned a_place = swizzled(a_row, slice * SLICE_PIECES + matrix / 2);
        const unsigned b_place = swizzled(b_row, slice * SLICE_PIECES + matrix % 2);
        for (int i = 0; i < DOWN; i++)
            load_matrices(a[i], &from->a[a_row + i * FRAGMENT_ROWS][a_place]);
        for (int j = 0; j < ACROSS; j += 2)
            load_matrices(b[j / 2], &from->b[b_row + j * FRAGMENT_COLUMNS][b_place]);

        for (int i = 0; i < DOWN; i++)
            for (int j = 0; j < ACROSS; j++)
                mma(sum[i][j], a[i], &b[j / 2][2 * (j % 2)]);
    }
}

static __global__ void __launch_bounds__(THREADS) multiply(hopper_job job)
{
    extern __shared__ ring shared[];
    ring *r = shared;
    const unsigned top = blockIdx.y * TILE_ROWS, left = blockIdx.x * TILE_COLUMNS;
    const unsigned warp = threadIdx.x / WARP_SIZE, turns = parts_of(job.k, DEPTH);
    const unsigned row = (warp / WARPS_ACROSS) * WARP_ROWS; // Of the warp's first output.
    const unsigned column = (warp % WARPS_ACROSS) * WARP_COLUMNS;
    float sum[DOWN][ACROSS][LANE_SUMS] = {};

    //> Add the products of every turn, each while the tiles of the next turn are under way.
    start_tiles(r, 0, job, top, left);
    for (unsigned turn = 0; turn < turns; turn++) {
        wait_for_all_but<0>();
        __syncthreads(); // This turn's stage is whole, and nobody reads the other one any more.
        if (turn + 1 < turns)
            start_tiles(r, turn + 1, job, top, left);
        add_products(sum, &r->stages[turn % STAGES], row, column);
    }

#pragma unroll
    for (int i = 0; i < DOWN; i++)
#pragma unroll
        for (int j = 0; j < ACROSS; j++)
            store_fragment(job, top + row + i * FRAGMENT_ROWS, left + column + j * FRAGMENT_COLUMNS,
                           sum[i][j]);
}

static void launch(hopper_job job)
{
    const dim3 grid(parts_of(job.n, TILE_COLUMNS), parts_of(job.m, TILE_ROWS));

    allow_shared_bytes(multiply, sizeof(ring));
    multiply<<<grid, THREADS, sizeof(ring)>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

HOPPER_STEP(.title = "cp.async and ldmatrix", .run = launch, .needs = AMPERE_TENSOR_CORES)
