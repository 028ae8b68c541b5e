/**
 * @file
 * Multiply the points by the centres as a GEMM does, and keep only each row's largest result.
 *
 * |p - c|^2 = |p|^2 - 2 (p.c - |c|^2 / 2), so the nearest centre has the largest *score*
 * p.c - |c|^2 / 2. A block keeps its 128 points and walks through all centres, so the scores never
 * leave the registers. The products run on Tensor Cores. TF32 alone would be too coarse, so each
 * coordinate is split into a high and a low part, and three MMAs stand for one.
 */
#include "../../mma.cuh"
#include "problem.h"

#include <math.h>

/** A block scores its points against TILE centres at a time, with DEPTH dimensions in a turn. */
enum { BLOCK_POINTS = 128, TILE = 128, DEPTH = 16, PIECE = 4 };

/** A warp has WARP_POINTS of the block's points, and all centres of a tile. */
enum { WARP_SIZE = 32, WARP_POINTS = 32, THREADS = BLOCK_POINTS / WARP_POINTS * WARP_SIZE };

/** One MMA has 16 points and 8 centres. A group of 4 lanes has a point in each HALF of it. */
enum { MMA_ROWS = 16, MMA_COLUMNS = 8, HALF = MMA_ROWS / 2, MEMBERS = 4 };
enum { DOWN = WARP_POINTS / MMA_ROWS, ACROSS = TILE / MMA_COLUMNS };

/** A thread fetches FETCHES float4 of a tile of centres, which lie ROW_GAP rows apart. */
enum { ROW_GAP = THREADS / MEMBERS, FETCHES = TILE / ROW_GAP };

/** What a thread fetches for a turn: its fragments of A for two steps, and its share of a tile. */
struct fetched {
    float a[DOWN][2][4];
    float4 centre[FETCHES];
};

struct candidate {
    float score;
    int centre;
};

/**
 * Gives each centre a warp, which works out the number that its scores start from. The places that
 * fill up the last tile get minus infinity, so that they never win.
 */
static __global__ void find_first_scores(problem_job job, float *first_score)
{
    const int c = blockIdx.x, lane = threadIdx.x;
    float squares = 0;

    for (int d = lane; d < job.dimensions && c < job.centres; d += WARP_SIZE) {
        const float coordinate = job.centre[c * job.dimensions + d];

        squares += coordinate * coordinate;
    }
    for (int stride = WARP_SIZE / 2; stride > 0; stride /= 2)
        squares += __shfl_xor_sync(~0U, squares, stride);
    if (lane == 0)
        first_score[c] = c < job.centres ? -squares / 2 : -INFINITY;
}

/** Four coordinates. Dimensions past the end are zero. A row past the end is the last again. */
static __device__ float4 load(const float *matrix, int rows, int dimensions, int row, int d)
{
    const size_t index = (size_t)min(row, rows - 1) * dimensions + d;

    return d < dimensions ? *(const float4 *)&matrix[index] : float4{};
}

/** Member t brings the dimensions 4t to 4t + 3 of a turn: two to each of its two steps. */
static __device__ fetched fetch(const problem_job &job, int top, int left, int start)
{
    const int d = start + lane_member() * PIECE;
    fetched f;

    for (int i = 0; i < DOWN; i++) {
        for (int half = 0; half < 2; half++) {
            const int p = top + i * MMA_ROWS + half * HALF + lane_group();
            const float4 v = load(job.point, job.points, job.dimensions, p, d);

            f.a[i][0][half] = v.x;
            f.a[i][0][2 + half] = v.y;
            f.a[i][1][half] = v.z;
            f.a[i][1][2 + half] = v.w;
        }
    }
    for (int i = 0; i < FETCHES; i++)
        f.centre[i] = load(job.centre, job.centres, job.dimensions,
                           left + i * ROW_GAP + threadIdx.x / MEMBERS, d);
    return f;
}

/** The first 11 significant bits of a float, which TF32 holds exactly. */
static __device__ float high_part(float value)
{
    return __uint_as_float(__float_as_uint(value) & (~0U << (24 - TF32_BITS)));
}

/** D += A B, to nearly float32's precision. Only the product of the low parts is left out. */
static __device__ void split_mma(float d[4], const float a[4], const float b[2])
{
    float a_high[4], a_low[4], b_high[2], b_low[2];

    for (int i = 0; i < 4; i++) {
        a_high[i] = high_part(a[i]);
        a_low[i] = a[i] - a_high[i];
    }
    for (int i = 0; i < 2; i++) {
        b_high[i] = high_part(b[i]);
        b_low[i] = b[i] - b_high[i];
    }
    mma(d, a_low, b_high);
    mma(d, a_high, b_low);
    mma(d, a_high, b_high);
}

static __device__ void add_products(float score[DOWN][ACROSS][4], const float a[DOWN][2][4],
                                    const float4 tile[TILE][MEMBERS])
{
#pragma unroll
    for (int j = 0; j < ACROSS; j++) {
        const float4 c = tile[j * MMA_COLUMNS + lane_group()][lane_member()];
        const float b[2][2] = {{c.x, c.y}, {c.z, c.w}};

        for (int step = 0; step < 2; step++)
            for (int i = 0; i < DOWN; i++)
                split_mma(score[i][j], a[i][step], b[step]);
    }
}

static __device__ candidate better_of(candidate a, candidate b)
{
    return b.score > a.score ? b : a;
}

static __global__ void __launch_bounds__(THREADS, 2)
    find_nearest(problem_job job, const float *first_score)
{
    __shared__ float4 tile[2][TILE][MEMBERS];
    const int top = blockIdx.x * BLOCK_POINTS + (threadIdx.x / WARP_SIZE) * WARP_POINTS;
    fetched next = fetch(job, top, 0, 0);
    candidate best[DOWN][2]; // For each of this lane's points, among this lane's centres.
    int now = 0;             // The buffer of this turn.

    for (int i = 0; i < DOWN; i++)
        best[i][0] = best[i][1] = {-INFINITY, 0};

    for (int left = 0; left < job.centres; left += TILE) {
        const int own = left + 2 * lane_member(); // This lane's first centre.
        float score[DOWN][ACROSS][4];

        for (int j = 0; j < ACROSS; j++) {
            const float2 first = *(const float2 *)&first_score[own + j * MMA_COLUMNS];

            for (int i = 0; i < DOWN; i++)
                for (int e = 0; e < 4; e++)
                    score[i][j][e] = e % 2 == 0 ? first.x : first.y;
        }
        for (int start = 0; start < job.dimensions; start += DEPTH) {
            const fetched present = next;

            for (int i = 0; i < FETCHES; i++)
                tile[now][i * ROW_GAP + threadIdx.x / MEMBERS][lane_member()] = present.centre[i];
            __syncthreads(); // This tile is whole, and nobody needs the other any more.

            // After the last dimensions of these centres come the first of the next centres.
            const bool is_last = start + DEPTH >= job.dimensions;
            next = fetch(job, top, is_last ? left + TILE : left, is_last ? 0 : start + DEPTH);
            add_products(score, present.a, tile[now]);
            now ^= 1;
        }
        for (int j = 0; j < ACROSS; j++)
            for (int i = 0; i < DOWN; i++)
                for (int e = 0; e < 4; e++)
                    best[i][e / 2] =
                        better_of(best[i][e / 2], {score[i][j][e], own + j * MMA_COLUMNS + e % 2});
    }

    // The members of a group have the same points, and each has seen a quarter of the centres.
    for (int i = 0; i < DOWN; i++) {
        for (int half = 0; half < 2; half++) {
            const int p = top + i * MMA_ROWS + half * HALF + lane_group();
            candidate winner = best[i][half];

            for (int stride = MEMBERS / 2; stride > 0; stride /= 2)
                winner = better_of(winner, {__shfl_xor_sync(~0U, winner.score, stride),
                                            __shfl_xor_sync(~0U, winner.centre, stride)});
            if (lane_member() == 0 && p < job.points)
                job.nearest[p] = winner.centre;
        }
    }
}

static void solve(problem_job job)
{
    float *first_score = (float *)job.workspace;

    find_first_scores<<<blocks_for(job.centres, TILE) * TILE, WARP_SIZE>>>(job, first_score);
    CUDA_CHECK(cudaGetLastError());
    find_nearest<<<blocks_for(job.points, BLOCK_POINTS), THREADS>>>(job, first_score);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Nearest centre", .run = solve, .needs = AMPERE_TENSOR_CORES)
