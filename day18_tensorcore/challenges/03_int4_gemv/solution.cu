/**
 * @file
 * Read each code once, 16 bytes at a time, and spend as few instructions on it as possible.
 *
 * A block has 8 rows, so that a thread loads a piece of x once for all 8. The codes are never
 * converted: they are masked into the bits of a float16, two at a time. A thread adds 32 terms as
 * pairs of float16, and only their sum is scaled and added in float32.
 */
#include "problem.h"

enum { WARP_SIZE = 32, WARPS = 4, THREADS = WARPS * WARP_SIZE, ROWS = 8 };

/** A piece is the 32 codes in 16 bytes. */
enum { CODES_IN_WORD = 8, WORDS = 4, PIECE = WORDS * CODES_IN_WORD };
enum { PIECES_IN_GROUP = GROUP / PIECE };

/** The x of a word's columns, paired as the codes will be: pair i has the columns i and i + 4. */
struct x_pairs {
    __half2 pair[CODES_IN_WORD / 2];
};

static __device__ __half2 as_pair(unsigned bits)
{
    return *(const __half2 *)&bits;
}

static __device__ x_pairs pair_up(uint4 x)
{
    enum { LOW_HALVES = 0x5410, HIGH_HALVES = 0x7632 }; // Which 4 of two words' 8 bytes to take.

    return {{as_pair(__byte_perm(x.x, x.z, LOW_HALVES)),    // Columns 0 and 4,
             as_pair(__byte_perm(x.x, x.z, HIGH_HALVES)),   // 1 and 5,
             as_pair(__byte_perm(x.y, x.w, LOW_HALVES)),    // 2 and 6,
             as_pair(__byte_perm(x.y, x.w, HIGH_HALVES))}}; // 3 and 7.
}

/** (a & b) | c in one instruction. With two constants, the compiler would make it two. */
static __device__ unsigned and_or(unsigned a, unsigned b, unsigned c)
{
    unsigned result;

    asm("lop3.b32 %0, %1, %2, %3, 0xEA;" : "=r"(result) : "r"(a), "r"(b), "r"(c));
    return result;
}

/**
 * Two codes less 8, from the bits 0 to 3 of both halves of `word`. In the float16 1024, whose bits
 * are 0x6400, bit 0 is worth 1.
 */
static __device__ __half2 low_codes(unsigned word)
{
    return __hsub2(as_pair(and_or(word, 0x000F000F, 0x64006400)), __float2half2_rn(1024 + 8));
}

/** The same from the bits 4 to 7. In the float16 64, whose bits are 0x5400, bit 4 is worth 1. */
static __device__ __half2 high_codes(unsigned word)
{
    return __hsub2(as_pair(and_or(word, 0x00F000F0, 0x54005400)), __float2half2_rn(64 + 8));
}

/** The sum of a piece's 32 terms, without their scale. It is at most 32 * 8 * 16 = 4096. */
static __device__ float add_piece(uint4 piece, const x_pairs x[WORDS])
{
    const unsigned word[WORDS] = {piece.x, piece.y, piece.z, piece.w};
    __half2 sum = __float2half2_rn(0);

    for (int w = 0; w < WORDS; w++) {
        sum = __hfma2(low_codes(word[w]), x[w].pair[0], sum);
        sum = __hfma2(high_codes(word[w]), x[w].pair[1], sum);
        sum = __hfma2(low_codes(word[w] >> 8), x[w].pair[2], sum);
        sum = __hfma2(high_codes(word[w] >> 8), x[w].pair[3], sum);
    }
    return __half2float(__hadd(sum.x, sum.y));
}

/** Asking for only 4 blocks in an SM lets the compiler spend registers on starting loads early. */
static __global__ void __launch_bounds__(THREADS, 4) multiply(problem_job job)
{
    __shared__ float warp_sum[WARPS][ROWS];
    const unsigned t = threadIdx.x, top = blockIdx.x * ROWS, pieces = job.columns / PIECE;
    float sum[ROWS] = {};

    for (unsigned p = t; p < pieces; p += THREADS) {
        uint4 piece[ROWS];
        __half scale[ROWS];
        x_pairs x[WORDS];

        for (int r = 0; r < ROWS; r++) { // A row past the edge is the last row again.
            const unsigned index = min(top + r, job.rows - 1) * pieces + p; // Below 2^28.

            piece[r] = __ldcs((const uint4 *)job.codes + index);
            scale[r] = job.scales[index / PIECES_IN_GROUP];
        }
        for (int w = 0; w < WORDS; w++)
            x[w] = pair_up(((const uint4 *)job.x)[p * WORDS + w]);
#pragma unroll
        for (int r = 0; r < ROWS; r++)
            sum[r] += __half2float(scale[r]) * add_piece(piece[r], x);
    }

    for (int r = 0; r < ROWS; r++) {
        for (int stride = WARP_SIZE / 2; stride > 0; stride /= 2)
            sum[r] += __shfl_xor_sync(~0U, sum[r], stride);
        if (t % WARP_SIZE == 0)
            warp_sum[t / WARP_SIZE][r] = sum[r];
    }
    __syncthreads(); // All warps have left their sums.
    if (t < ROWS && top + t < (unsigned)job.rows) {
        float total = 0;

        for (int warp = 0; warp < WARPS; warp++)
            total += warp_sum[warp][t];
        job.y[top + t] = total;
    }
}

static void solve(problem_job job)
{
    multiply<<<blocks_for(job.rows, ROWS), THREADS>>>(job);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "4-bit GEMV", .run = solve)
