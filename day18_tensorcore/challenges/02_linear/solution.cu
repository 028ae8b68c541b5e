/**
 * @file
 * Keep the Tensor Cores fed, and finish each output while its sum is still in a register.
 *
 * A block has 128 x 128 outputs, and each of its four warps 64 x 64, so that 8 loads of fragments
 * serve 32 MMAs. Asynchronous copies fill a ring of three buffers, two turns ahead of their use.
 * The fragments too are loaded a step ahead. The bias and GELU come before the only store of y.
 */
#include "feed.cuh"
#include "problem.h"

/** A block has TILE_ROWS x TILE_COLUMNS outputs. A tile holds DEPTH terms of each. */
enum { TILE_ROWS = 128, TILE_COLUMNS = 128, DEPTH = 64, BUFFERS = 3 };

/** A warp has 64 x 64 outputs. */
enum { WARP_SIZE = 32, WARP_ROWS = 64, WARP_COLUMNS = 64 };
enum { WARPS_DOWN = TILE_ROWS / WARP_ROWS, WARPS_ACROSS = TILE_COLUMNS / WARP_COLUMNS };
enum { THREADS = WARPS_DOWN * WARPS_ACROSS * WARP_SIZE, BLOCKS_PER_SM = 2 };

/** One MMA has 16 x 8 of them, and adds 16 terms. A tile's terms take STEPS such steps. */
enum { MMA_ROWS = 16, MMA_COLUMNS = 8, MMA_TERMS = 16, HALF = MMA_ROWS / 2 };
enum { DOWN = WARP_ROWS / MMA_ROWS, ACROSS = WARP_COLUMNS / MMA_COLUMNS };
enum { STEPS = DEPTH / MMA_TERMS };

/** A piece is the 8 float16 in 16 bytes. A thread copies one in every ROW_GAP rows. */
enum { PIECE = 8, PIECES = DEPTH / PIECE, ROW_GAP = THREADS / PIECES };

/** Blocks with neighbouring numbers work in a band of so many tiles down. */
enum { BAND = 16 };

struct tiles {
    uint4 x[TILE_ROWS][PIECES], weights[TILE_COLUMNS][PIECES];
};

/** One load gives an MMA's A, or the B of two MMAs. */
struct fragments {
    __half2 a[DOWN][4], b[ACROSS / 2][4];
};

/** Where a piece lies in its row of a tile. The same piece of 8 rows then covers all banks. */
static __device__ unsigned swizzled(unsigned row, unsigned piece)
{
    return piece ^ (row % PIECES);
}

/**
 * Starts this thread's copies of a tile of `Rows` rows, which begins at the row `first` and the
 * term `start` of a matrix with `rows` rows. What lies outside the matrix becomes zero.
 */
template <int Rows>
static __device__ void start_tile(uint4 to[][PIECES], const __half *matrix, unsigned rows,
                                  unsigned inputs, unsigned first, unsigned start)
{
    const unsigned row = threadIdx.x / PIECES, piece = threadIdx.x % PIECES;
    const unsigned term = start + piece * PIECE;
    const int rows_left = term < inputs ? (int)rows - (int)(first + row) : 0;
    const __half *from = matrix + (first + row) * inputs + term;

#pragma unroll
    for (int i = 0; i < Rows; i += ROW_GAP, from += ROW_GAP * inputs)
        start_copy(&to[row + i][swizzled(row, piece)], from, i < rows_left);
}

/** Starts both tiles of a turn, as one batch. */
static __device__ void start_tiles(tiles *to, const problem_job &job, unsigned top, unsigned left,
                                   unsigned start)
{
    start_tile<TILE_ROWS>(to->x, job.x, job.rows, job.inputs, top, start);
    start_tile<TILE_COLUMNS>(to->weights, job.weights, job.outputs, job.inputs, left, start);
    end_batch();
}

/** One step's fragments, for a warp whose outputs start at `row` and `column` of the block's. */
static __device__ fragments take(const tiles *from, int step, unsigned row, unsigned column)
{
    // This lane gives the address of row r of matrix m, in each load of four 8 x 8 matrices.
    const unsigned lane = threadIdx.x % WARP_SIZE, m = lane / 8, r = lane % 8;
    const unsigned a_row = row + (m % 2) * HALF + r, a_piece = 2 * step + m / 2;
    const unsigned b_row = column + (m / 2) * MMA_COLUMNS + r, b_piece = 2 * step + m % 2;
    fragments f;

    for (int i = 0; i < DOWN; i++)
        load_matrices(f.a[i], &from->x[a_row + i * MMA_ROWS][swizzled(r, a_piece)]);
    for (int j = 0; j < ACROSS; j += 2)
        load_matrices(f.b[j / 2], &from->weights[b_row + j * MMA_COLUMNS][swizzled(r, b_piece)]);
    return f;
}

static __device__ void add_products(float sum[DOWN][ACROSS][4], const fragments &f)
{
    for (int i = 0; i < DOWN; i++)
        for (int j = 0; j < ACROSS; j++)
            mma(sum[i][j], f.a[i], &f.b[j / 2][2 * (j % 2)]);
}

/** The form with tanh, which the card can approximate in one instruction. */
static __device__ float gelu(float s)
{
    const float half = 0.5F * s;

    return half + half * fast_tanh(s * (0.7978846F + 0.7978846F * 0.044715F * s * s));
}

/**
 * Adds the bias, applies GELU and stores, for a warp whose outputs start at y[top][left]. They go
 * through the warp's own `patch` of shared memory, so that each lane can store a whole piece.
 */
static __device__ void finish(const float sum[DOWN][ACROSS][4], uint4 patch[WARP_ROWS][PIECES],
                              const problem_job &job, int top, int left)
{
    static_assert(ACROSS == (int)PIECES, "A row of a warp's outputs is as long as one of a tile.");
    const int lane = threadIdx.x % WARP_SIZE, g = lane_group(), t = lane_member();

#pragma unroll
    for (int j = 0; j < ACROSS; j++) { // Outputs past the last take any bias, and are not stored.
        const int o = min(left + j * MMA_COLUMNS, job.outputs - MMA_COLUMNS) + 2 * t;
        const float2 bias = __half22float2(*(const __half2 *)&job.bias[o]);

#pragma unroll
        for (int i = 0; i < DOWN; i++) {
            for (int half = 0; half < 2; half++) {
                __half2 *pairs = (__half2 *)&patch[i * MMA_ROWS + half * HALF + g][swizzled(g, j)];

                pairs[t] = __floats2half2_rn(gelu(sum[i][j][2 * half] + bias.x),
                                             gelu(sum[i][j][2 * half + 1] + bias.y));
            }
        }
    }
    __syncwarp(); // The patch is whole.

#pragma unroll
    for (int i = 0; i < WARP_ROWS; i += WARP_SIZE / PIECES) {
        const int r = i + lane / PIECES, piece = lane % PIECES, o = left + piece * PIECE;

        if (top + r < job.rows && o < job.outputs)
            *(uint4 *)&job.y[(top + r) * job.outputs + o] = patch[r][swizzled(r, piece)];
    }
}

static __global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM) apply_layer(problem_job job)
{
    extern __shared__ tiles ring[];
    const unsigned top = (blockIdx.z * gridDim.x + blockIdx.x) * TILE_ROWS;
    const unsigned left = blockIdx.y * TILE_COLUMNS, warp = threadIdx.x / WARP_SIZE;
    const unsigned row = (warp / WARPS_ACROSS) * WARP_ROWS; // Of the warp's first output.
    const unsigned column = (warp % WARPS_ACROSS) * WARP_COLUMNS;
    float sum[DOWN][ACROSS][4] = {};
    unsigned now = 0, spare = BUFFERS - 1; // The buffer that is being read, and the one to fill.

    if (top >= (unsigned)job.rows) // The last band may be short.
        return;
    for (int buffer = 0; buffer < BUFFERS - 1; buffer++)
        start_tiles(&ring[buffer], job, top, left, buffer * DEPTH);
    wait_for_all_but<BUFFERS - 2>();
    __syncthreads();
    fragments f = take(&ring[now], 0, row, column);

    for (unsigned start = 0; start < (unsigned)job.inputs; start += DEPTH) {
        start_tiles(&ring[spare], job, top, left, start + (BUFFERS - 1) * DEPTH);
#pragma unroll
        for (int step = 1; step <= STEPS; step++) {
            if (step == STEPS) { // The next fragments are the first of the next buffer.
                spare = now;
                now = now + 1 < BUFFERS ? now + 1 : 0;
                wait_for_all_but<BUFFERS - 2>();
                __syncthreads(); // That buffer is whole, and nobody reads the spare one any more.
            }
            const fragments next = take(&ring[now], step % STEPS, row, column);

            add_products(sum, f);
            f = next;
        }
    }
    wait_for_all_but<0>();
    __syncthreads(); // Nobody reads or fills the ring any more, so it can hold the patches.
    finish(sum, (uint4(*)[PIECES])ring + warp * WARP_ROWS, job, top + row, left + column);
}

static void solve(problem_job job)
{
    const int down = (int)blocks_for(job.rows, TILE_ROWS), band = down < BAND ? down : BAND;
    const dim3 grid(band, blocks_for(job.outputs, TILE_COLUMNS), blocks_for(down, band));
    const int bytes = BUFFERS * sizeof(tiles);

    CUDA_CHECK(
        cudaFuncSetAttribute(apply_layer, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    apply_layer<<<grid, THREADS, bytes>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Linear layer", .run = solve, .needs = AMPERE_TENSOR_CORES)
