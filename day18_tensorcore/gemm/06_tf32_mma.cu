/**
 * @file
 * Let a Tensor Core do 16 x 8 x 8 multiply-adds in one instruction.
 *
 * The tiles and their two buffers stay. A warp covers its 32 x 64 outputs with 16 MMAs, where it
 * took 512 FFMA. The price is that A and B are rounded to TF32's 11 bits.
 */
#include "../mma.cuh"
#include "tiles.h"

/** A block has TILE x TILE outputs. A tile holds DEPTH terms of each, which is what an MMA takes.
 */
enum { TILE = 128, DEPTH = 8, THREADS = 256 };

/** The floats in a float4. */
enum { PIECE = 4 };

/** A warp has 32 x 64 outputs. */
enum { WARP_SIZE = 32, WARP_ROWS = 32, WARP_COLUMNS = 64, WARPS_ACROSS = TILE / WARP_COLUMNS };

/** One MMA has 16 x 8 of them, and a lane two in its upper half and two in its lower. */
enum { MMA_ROWS = 16, MMA_COLUMNS = 8, HALF = MMA_ROWS / 2 };
enum { DOWN = WARP_ROWS / MMA_ROWS, ACROSS = WARP_COLUMNS / MMA_COLUMNS };

struct __align__(16) tiles
{
    float a[DEPTH][TILE + PIECE], b[DEPTH][TILE + PIECE];
};

/** Where the float4 starts that a thread fetches of A's tile, and the one of B's. */
struct share {
    unsigned a_row, a_term, b_term, b_column;
};

static __device__ share my_share(void)
{
    const unsigned t = threadIdx.x, a_pieces = DEPTH / PIECE, b_pieces = TILE / PIECE; // In a row.

    return {t / a_pieces, (t % a_pieces) * PIECE, t / b_pieces, (t % b_pieces) * PIECE};
}

static __device__ void put(tiles *to, float4 a, float4 b)
{
    const share mine = my_share();

    to->a[mine.a_term][mine.a_row] = to_tf32(a.x);
    to->a[mine.a_term + 1][mine.a_row] = to_tf32(a.y);
    to->a[mine.a_term + 2][mine.a_row] = to_tf32(a.z);
    to->a[mine.a_term + 3][mine.a_row] = to_tf32(a.w);
    *(float4 *)&to->b[mine.b_term][mine.b_column] =
        make_float4(to_tf32(b.x), to_tf32(b.y), to_tf32(b.z), to_tf32(b.w));
}

/** A lane's two terms are neighbours, which with the padding puts a fragment in 32 banks. */
static __device__ void add_products(float sum[DOWN][ACROSS][4], const tiles *from, unsigned row,
                                    unsigned column)
{
    const unsigned g = lane_group(), p = 2 * lane_member();

    //> For each 16 x 8 of the warp's outputs, fetch this lane's fragments and call mma().
    for (int i = 0; i < DOWN; i++) {
        const unsigned r = row + i * MMA_ROWS + g;
        const float a[4] = {from->a[p][r], from->a[p][r + HALF], from->a[p + 1][r],
                            from->a[p + 1][r + HALF]};

        for (int j = 0; j < ACROSS; j++) {
            const unsigned c = column + j * MMA_COLUMNS + g;
            const float b[2] = {from->b[p][c], from->b[p + 1][c]};

            mma(sum[i][j], a, b);
        }
    }
}

static __global__ void __launch_bounds__(THREADS, 2) multiply(gemm_job job)
{
    __shared__ tiles tile[2];
    const unsigned warp = threadIdx.x / WARP_SIZE, top = blockIdx.y * TILE,
                   left = blockIdx.x * TILE;
    const unsigned row = (warp / WARPS_ACROSS) * WARP_ROWS; // Of the warp's first output.
    const unsigned column = (warp % WARPS_ACROSS) * WARP_COLUMNS;
    const share mine = my_share();
    float sum[DOWN][ACROSS][4] = {};
    const float *next_a = a_row(job, top + mine.a_row) + mine.a_term;
    const float *next_b = b_columns(job, left + mine.b_column) + mine.b_term * job.pitch;
    unsigned now = 0; // The buffer that is being read.

    // The tiles that may reach past k go first, so the loop needs no guards.
    const unsigned last_start = (((unsigned)job.k - 1) / DEPTH) * DEPTH;
    put(&tile[now], load_a<float4>(job, top + mine.a_row, last_start + mine.a_term),
        load_b<float4>(job, last_start + mine.b_term, left + mine.b_column));
    __syncthreads();

    //> [05] Add the products of all tiles, each while the next is fetched into the other buffer.
#pragma unroll 2 // Which makes `now` a constant.
    for (unsigned start = 0; start < last_start; start += DEPTH) {
        const float4 a = *(const float4 *)next_a, b = *(const float4 *)next_b;

        add_products(sum, &tile[now], row, column);
        next_a += DEPTH;
        next_b += DEPTH * job.pitch;
        now ^= 1;
        put(&tile[now], a, b);
        __syncthreads(); // These tiles are whole, and nobody needs the others any more.
    }
    add_products(sum, &tile[now], row, column);

    //> Store this lane's part of each D.
    for (int i = 0; i < DOWN; i++)
        for (int j = 0; j < ACROSS; j++)
            for (int half = 0; half < 2; half++)
                store_c(job, top + row + i * MMA_ROWS + half * HALF + lane_group(),
                        left + column + j * MMA_COLUMNS + 2 * lane_member(),
                        make_float2(sum[i][j][2 * half], sum[i][j][2 * half + 1]));
}

static void launch(gemm_job job)
{
    multiply<<<grid_of(job, TILE), THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

GEMM_STEP(.title = "Tensor Cores: TF32", .run = launch, .needs = AMPERE_TENSOR_CORES,
          .padded = true, .kept_bits = TF32_BITS)
