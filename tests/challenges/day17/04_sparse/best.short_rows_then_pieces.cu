/**
 * @file
 * Four lanes sum each short row. Longer rows go on a list in the workspace, in pieces of 512
 * nonzeros, and a second launch gives each piece a warp.
 */
#include "problem.h"

enum { THREADS = 256, LANES = 4, SHORT_ROW = 32, PIECE = 512, BLOCKS = 256 };

typedef struct {
    int row, from;
} piece;

static __device__ float sum_terms(const problem_job &job, int from, int to, int lanes)
{
    float sum = 0;

    for (int k = from + threadIdx.x % lanes; k < to; k += lanes)
        sum += job.value[k] * job.x[job.column[k]];
    for (int stride = lanes / 2; stride > 0; stride /= 2)
        sum += __shfl_down_sync(~0U, sum, stride);
    return sum;
}

static __global__ void short_rows(problem_job job, int *length, piece *list)
{
    const int row = (blockIdx.x * THREADS + threadIdx.x) / LANES, lane = threadIdx.x % LANES;
    const int from = job.row_start[min(row, job.rows)], to = job.row_start[min(row + 1, job.rows)];
    const int pieces = to - from > SHORT_ROW ? (to - from + PIECE - 1) / PIECE : 0;
    const float sum = sum_terms(job, from, pieces ? from : to, LANES);
    int place = 0;

    if (lane == 0 && row < job.rows)
        job.y[row] = sum;
    if (lane == 0 && pieces)
        place = atomicAdd(length, pieces);
    place = __shfl_sync(~0U, place, threadIdx.x % 32 - lane);
    for (int i = lane; i < pieces; i += LANES)
        list[place + i] = {row, from + i * PIECE};
}

static __global__ void long_rows(problem_job job, const int *length, const piece *list)
{
    for (int i = (blockIdx.x * THREADS + threadIdx.x) / 32; i < *length;
         i += BLOCKS * THREADS / 32) {
        const piece p = list[i];
        const float sum = sum_terms(job, p.from, min(p.from + PIECE, job.row_start[p.row + 1]), 32);

        if (threadIdx.x % 32 == 0)
            atomicAdd(&job.y[p.row], sum);
    }
}

static void solve(problem_job job)
{
    int *length = (int *)job.workspace;
    piece *list = (piece *)job.workspace + 1;

    CUDA_CHECK(cudaMemset(length, 0, sizeof *length));
    short_rows<<<blocks_for(job.rows, THREADS / LANES), THREADS>>>(job, length, list);
    long_rows<<<BLOCKS, THREADS>>>(job, length, list);
}

PROBLEM_STEP(.title = "Sparse product", .run = solve)
