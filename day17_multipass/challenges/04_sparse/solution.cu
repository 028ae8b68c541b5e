/**
 * @file
 * Cut the work into equal segments, wherever the rows begin and end.
 *
 * Think of one list of items: the nonzeros of row 0, a mark for the end of row 0, the nonzeros of
 * row 1, and so on. Each block takes SEGMENT items, so neither a long row nor a run of empty rows
 * can give it more work than the others. It puts its terms into a tile, and then adds up the rows.
 */
#include "problem.h"

enum { WARP_SIZE = 32, THREADS = 128, WARPS = THREADS / WARP_SIZE };
enum { TURNS = 8, SEGMENT = TURNS * THREADS };

/** One thread adds up at most this many terms. A longer row gets a warp. */
enum { SHORT_ROW = 64 };

/** An H100's SM holds 2048 threads, if each has at most 32 registers. Some cards hold only 1024. */
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900
enum { BLOCKS_PER_SM = 2048 / THREADS };
#else
enum { BLOCKS_PER_SM = 1024 / THREADS };
#endif

static const unsigned ALL_LANES = 0xffffffff;

/** Finds the row in which each segment starts, and zeroes its output for the atomics. */
static __global__ void find_first_rows(problem_job job, int *first_rows, int segments)
{
    const int segment = blockIdx.x * THREADS + threadIdx.x;

    if (segment > segments)
        return;

    // A binary search for the first row whose end mark does not come before the segment.
    int low = 0, high = job.rows;
    while (low < high) {
        const int row = (low + high) / 2, end_mark = job.row_start[row + 1] + row;

        if (end_mark < segment * SEGMENT)
            low = row + 1;
        else
            high = row;
    }
    first_rows[segment] = low;
    if (low < job.rows)
        job.y[low] = 0;
}

/** The rows in which this segment and the next one start may have terms in several segments. */
static __device__ void put_sum(float *y, int row, int first_row, int next_row, float sum)
{
    if (row == first_row || row == next_row)
        atomicAdd(&y[row], sum);
    else
        y[row] = sum;
}

static __global__ void __launch_bounds__(THREADS, BLOCKS_PER_SM)
    multiply(problem_job job, const int *first_rows)
{
    __shared__ float terms[SEGMENT];
    __shared__ short starts[SEGMENT + 2]; // Where each of the segment's rows starts in `terms`.
    __shared__ int long_rows[SEGMENT / SHORT_ROW], long_row_count;
    const int t = threadIdx.x, warp = t / WARP_SIZE, lane = t % WARP_SIZE;
    const int first_item = blockIdx.x * SEGMENT;
    const int first_row = first_rows[blockIdx.x], next_row = first_rows[blockIdx.x + 1];
    const int last_row = min(next_row, job.rows - 1), row_count = last_row - first_row + 1;
    // Each item is a nonzero or an end mark, and there is one end mark for each finished row.
    const int first = first_item - first_row;
    const int count = min(first_item + SEGMENT - next_row, job.nonzeros) - first;
    const int last = max(first + count - 1, 0);
    int column[TURNS];
    float value[TURNS];

    // Past the segment's end, threads load its last nonzero again. No row uses those terms.
    for (int turn = 0; turn < TURNS; turn++) {
        const int k = min(first + turn * THREADS + t, last);

        column[turn] = job.column[k];
        value[turn] = job.value[k];
    }
#pragma unroll 1 // One turn is nearly always enough.
    for (int r = t; r <= row_count; r += THREADS)
        starts[r] = min(max(job.row_start[first_row + r] - first, 0), count);
    for (int turn = 0; turn < TURNS; turn++)
        terms[turn * THREADS + t] = value[turn] * job.x[column[turn]];
    if (t == 0)
        long_row_count = 0;
    __syncthreads(); // A row's terms come from many threads.

    for (int r = t; r < row_count; r += THREADS) {
        const int start = starts[r], end = starts[r + 1];
        float sum = 0;

        if (end - start > SHORT_ROW) {
            long_rows[atomicAdd(&long_row_count, 1)] = r;
            continue;
        }
        for (int k = start; k < end; k++)
            sum += terms[k];
        put_sum(job.y, first_row + r, first_row, next_row, sum);
    }
    __syncthreads(); // The list of long rows is complete.

    for (int i = warp; i < long_row_count; i += WARPS) {
        const int r = long_rows[i], end = starts[r + 1];
        float sum = 0;

        for (int k = starts[r] + lane; k < end; k += WARP_SIZE)
            sum += terms[k];
        for (int stride = WARP_SIZE / 2; stride > 0; stride /= 2)
            sum += __shfl_down_sync(ALL_LANES, sum, stride);
        if (lane == 0)
            put_sum(job.y, first_row + r, first_row, next_row, sum);
    }
}

static void solve(problem_job job)
{
    const int segments = blocks_for(job.rows + job.nonzeros, SEGMENT);
    int *first_rows = (int *)job.workspace;

    find_first_rows<<<blocks_for(segments + 1, THREADS), THREADS>>>(job, first_rows, segments);
    multiply<<<segments, THREADS>>>(job, first_rows);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Sparse product", .run = solve)
