/**
 * @file
 * FlashAttention: make the scores tile by tile in registers, use them at once, and never store
 * them.
 *
 * A block keeps 128 queries, and walks through the keys and values that they can see, 64 at a time.
 * Each warp has 32 of the queries. One round of MMAs gives its scores. These become weights where
 * they are, and a second round of MMAs adds the weighted values to the warp's sums. The weights are
 * relative to a large score seen so far, and are divided by their total only at the end.
 */
#include "problem.h"
#include "tools.cuh"

/** A block has QUERIES queries. In each turn of its loop it takes KEYS keys, and as many values. */
enum { WARP_SIZE = 32, WARPS = 4, THREADS = WARPS * WARP_SIZE };
enum { WARP_QUERIES = 32, QUERIES = WARPS * WARP_QUERIES, KEYS = 64 };

/** One MMA has 16 x 8 outputs, and adds 16 terms. A warp's scores are DOWN x ACROSS of those. */
enum { MMA_ROWS = 16, MMA_COLUMNS = 8, MMA_TERMS = 16, HALF = MMA_ROWS / 2 };
enum { DOWN = WARP_QUERIES / MMA_ROWS, ACROSS = KEYS / MMA_COLUMNS };

/** A piece is the 8 float16 in 16 bytes. */
enum { PIECE = 8 };

/** A weight may grow to 2^HEADROOM before its query's base is raised. A float16 ends near 2^16. */
enum { HEADROOM = 8 };

static const unsigned ALL_LANES = 0xffffffff;

/** SIZE is the head size, here and below. */
template <int SIZE> using tile_row = uint4[SIZE / PIECE];

template <int SIZE> struct tiles {
    tile_row<SIZE> queries[QUERIES], keys[2][KEYS], values[2][KEYS];
};

/** A lane's share of its warp's results so far. Its query [i][half] is in row g + 8 * half of MMA
 * i. */
template <int SIZE> struct results {
    float base[DOWN][2];  // The score that has the weight 1. It is the same in a group's 4 lanes.
    float total[DOWN][2]; // Of the weights that this lane has made.
    float sums[DOWN][SIZE / MMA_COLUMNS][4];
};

/** exp(dot product / sqrt(SIZE)) is 2^(dot product * SCALE). Scores are kept in these units. */
template <int SIZE> constexpr float SCALE = (float)(M_LOG2E / (SIZE == 64 ? 8 : 8 * M_SQRT2));

/** Where a piece lies in its row of a tile. The same piece of 8 rows then covers all banks. */
static __device__ unsigned swizzled(unsigned row, unsigned piece)
{
    return (piece / 8) * 8 + ((piece % 8) ^ (row % 8));
}

/** Starts this thread's copies of ROWS rows of a head, from `first` on. Rows past its end are 0. */
template <int SIZE, int ROWS>
static __device__ void start_tile(tile_row<SIZE> *to, const __half *head, int first, int tokens)
{
    constexpr int PIECES = SIZE / PIECE, ROW_GAP = THREADS / PIECES;
    const int row = threadIdx.x / PIECES, piece = threadIdx.x % PIECES;
    const __half *from = head + (first + row) * SIZE + piece * PIECE;

#pragma unroll
    for (int r = 0; r < ROWS; r += ROW_GAP)
        start_copy(&to[row + r][swizzled(row, piece)], from + r * SIZE, r < tokens - first - row);
}

/** The dot product of each of the warp's queries with each of the tile's keys. */
template <int SIZE>
static __device__ void multiply_keys(float dots[DOWN][ACROSS][4], const tile_row<SIZE> *queries,
                                     const tile_row<SIZE> *keys)
{
    // This lane gives the address of row r of matrix m, in each load of four 8 x 8 matrices.
    const unsigned lane = threadIdx.x % WARP_SIZE, m = lane / 8, r = lane % 8;
    const unsigned query = (m % 2) * HALF + r, key = (m / 2) * MMA_COLUMNS + r;

#pragma unroll
    for (int term = 0; term < SIZE; term += MMA_TERMS) {
        __half2 a[DOWN][4], b[4]; // One load gives an MMA's A, or the B of two MMAs.

        for (int i = 0; i < DOWN; i++)
            load_matrices(a[i], &queries[query + i * MMA_ROWS][swizzled(r, term / PIECE + m / 2)]);
#pragma unroll
        for (int j = 0; j < ACROSS; j += 2) {
            load_matrices(b, &keys[key + j * MMA_COLUMNS][swizzled(r, term / PIECE + m % 2)]);
            for (int i = 0; i < DOWN; i++) {
                mma(dots[i][j], a[i], &b[0]);
                mma(dots[i][j + 1], a[i], &b[2]);
            }
        }
    }
}

/** Gives each key that comes after its query a score whose weight is 0. */
static __device__ void hide_later_keys(float dots[DOWN][ACROSS][4], int first_query, int first_key)
{
    // By how many tokens the query of dots[0][0][0] comes after its key.
    const int lead = (first_query + (int)lane_group()) - (first_key + 2 * (int)lane_member());

    for (int i = 0; i < DOWN; i++)
#pragma unroll
        for (int j = 0; j < ACROSS; j++)
            for (int d = 0; d < 4; d++)
                if ((j * MMA_COLUMNS + d % 2) - (i * MMA_ROWS + (d / 2) * HALF) > lead)
                    dots[i][j][d] = -INFINITY;
}

/** If any new score is too far above its base, moves each base up to its query's largest score. */
template <int SIZE>
static __device__ void raise_bases(results<SIZE> *own, const float dots[DOWN][ACROSS][4])
{
    float largest[DOWN][2];
    bool is_too_large = false;

    for (int i = 0; i < DOWN; i++) {
        for (int half = 0; half < 2; half++) {
            float dot = -INFINITY;

#pragma unroll
            for (int j = 0; j < ACROSS; j++)
                dot = fmaxf(dot, fmaxf(dots[i][j][2 * half], dots[i][j][2 * half + 1]));
            largest[i][half] = dot * SCALE<SIZE>;
            is_too_large |= largest[i][half] > own->base[i][half] + HEADROOM;
        }
    }
    if (!__any_sync(ALL_LANES, is_too_large))
        return;
#pragma unroll
    for (int i = 0; i < DOWN; i++) {
#pragma unroll
        for (int half = 0; half < 2; half++) {
            float base = fmaxf(own->base[i][half], largest[i][half]);

            base = fmaxf(base, __shfl_xor_sync(ALL_LANES, base, 1));
            base = fmaxf(base, __shfl_xor_sync(ALL_LANES, base, 2));

            const float shrink = power_of_two(own->base[i][half] - base);
            own->base[i][half] = base;
            own->total[i][half] *= shrink;
#pragma unroll
            for (int j = 0; j < SIZE / MMA_COLUMNS; j++) {
                own->sums[i][j][2 * half] *= shrink;
                own->sums[i][j][2 * half + 1] *= shrink;
            }
        }
    }
}

/** Turns the D of two neighbouring MMAs, 16 x 16 dot products, into the A of one: their weights. */
template <int SIZE>
static __device__ void make_weights(__half2 a[4], const float dots[2][4], const float base[2],
                                    float total[2])
{
    for (int side = 0; side < 2; side++) {
        for (int half = 0; half < 2; half++) {
            const float first = power_of_two(dots[side][2 * half] * SCALE<SIZE> - base[half]);
            const float second = power_of_two(dots[side][2 * half + 1] * SCALE<SIZE> - base[half]);

            total[half] += first + second;
            a[2 * side + half] = __floats2half2_rn(first, second);
        }
    }
}

/** Adds each of the tile's values, times its weight, to the sums of each of the warp's queries. */
template <int SIZE>
static __device__ void add_values(results<SIZE> *own, const float dots[DOWN][ACROSS][4],
                                  const tile_row<SIZE> *values)
{
    const unsigned lane = threadIdx.x % WARP_SIZE, m = lane / 8, r = lane % 8;
    const unsigned row = (m % 2) * HALF + r;

#pragma unroll
    for (int term = 0; term < KEYS; term += MMA_TERMS) {
        __half2 a[DOWN][4], b[4];

        for (int i = 0; i < DOWN; i++)
            make_weights<SIZE>(a[i], &dots[i][term / MMA_COLUMNS], own->base[i], own->total[i]);
#pragma unroll
        for (int j = 0; j < SIZE / MMA_COLUMNS; j += 2) {
            load_transposed(b, &values[row + term][swizzled(r, j + m / 2)]);
            for (int i = 0; i < DOWN; i++) {
                mma(own->sums[i][j], a[i], &b[0]);
                mma(own->sums[i][j + 1], a[i], &b[2]);
            }
        }
    }
}

/** Divides each query's sums by the total of its weights, and stores them in the head `out`. */
template <int SIZE>
static __device__ void finish(const results<SIZE> *own, __half *out, int first_query, int tokens)
{
#pragma unroll
    for (int i = 0; i < DOWN; i++) {
#pragma unroll
        for (int half = 0; half < 2; half++) {
            const int query = first_query + i * MMA_ROWS + half * HALF + lane_group();
            float total = own->total[i][half];

            total += __shfl_xor_sync(ALL_LANES, total, 1);
            total += __shfl_xor_sync(ALL_LANES, total, 2);
            if (query >= tokens)
                continue;

            const float share = 1 / total;
            __half *row = out + query * SIZE + 2 * lane_member();
#pragma unroll
            for (int j = 0; j < SIZE / MMA_COLUMNS; j++)
                *(__half2 *)&row[j * MMA_COLUMNS] = __floats2half2_rn(
                    own->sums[i][j][2 * half] * share, own->sums[i][j][2 * half + 1] * share);
        }
    }
}

template <int SIZE>
static __global__ void __launch_bounds__(THREADS, SIZE == 64 ? 3 : 2) attend(problem_job job)
{
    extern __shared__ uint4 shared[];
    tiles<SIZE> *tile = (tiles<SIZE> *)shared;
    const size_t head = (size_t)blockIdx.x * job.tokens * SIZE;
    const __half *keys = job.keys + head, *values = job.values + head;
    // The last queries see the most keys, so their blocks get the lowest numbers, and start first.
    const int top = (gridDim.y - 1 - blockIdx.y) * QUERIES, end = min(top + QUERIES, job.tokens);
    const int warp_row = (threadIdx.x / WARP_SIZE) * WARP_QUERIES, first_query = top + warp_row;
    results<SIZE> own = {};

    for (int i = 0; i < DOWN; i++)
        own.base[i][0] = own.base[i][1] = -INFINITY;
    start_tile<SIZE, QUERIES>(tile->queries, job.queries + head, top, job.tokens);
    start_tile<SIZE, KEYS>(tile->keys[0], keys, 0, job.tokens);
    start_tile<SIZE, KEYS>(tile->values[0], values, 0, job.tokens);

    for (int first_key = 0, now = 0; first_key < end; first_key += KEYS, now ^= 1) {
        float dots[DOWN][ACROSS][4] = {};

        end_batch();
        wait_for_all_but<0>();
        __syncthreads(); // This turn's tiles are whole, and nobody reads the last turn's any more.
        if (first_key + KEYS < end) {
            start_tile<SIZE, KEYS>(tile->keys[now ^ 1], keys, first_key + KEYS, job.tokens);
            start_tile<SIZE, KEYS>(tile->values[now ^ 1], values, first_key + KEYS, job.tokens);
        }
        if (first_key >= first_query + WARP_QUERIES || first_query >= job.tokens)
            continue; // None of the warp's queries sees these keys, or it has no queries.
        multiply_keys<SIZE>(dots, &tile->queries[warp_row], tile->keys[now]);
        if (first_key + KEYS - 1 > first_query)
            hide_later_keys(dots, first_query, first_key);
        raise_bases(&own, dots);
        add_values(&own, dots, tile->values[now]);
    }
    finish(&own, job.out + head, first_query, job.tokens);
}

template <int SIZE> static void launch(problem_job job)
{
    const dim3 grid(job.heads, blocks_for(job.tokens, QUERIES));
    const int bytes = sizeof(tiles<SIZE>);

    CUDA_CHECK(
        cudaFuncSetAttribute(attend<SIZE>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    attend<SIZE><<<grid, THREADS, bytes>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

static void solve(problem_job job)
{
    if (job.head_size == 64)
        launch<64>(job);
    else
        launch<128>(job);
}

PROBLEM_STEP(.title = "Attention", .run = solve, .needs = AMPERE_TENSOR_CORES)
