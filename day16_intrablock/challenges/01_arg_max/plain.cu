/**
 * @file
 * Run the CPU's loop twice: each thread searches a run of values, then one thread searches the
 * runs' winners.
 *
 * Both loops go up through the indices and replace their best only by a larger value, so a tie goes
 * to the lowest index. The lanes of a warp read a whole run apart, so no load is coalesced.
 */
#include "problem.h"

enum { THREADS = 256, RUN = 512 };

typedef struct {
    float value;
    int index;
} candidate;

static __global__ void search_runs(problem_job job, int runs, candidate *winners)
{
    const int run = blockIdx.x * THREADS + threadIdx.x;

    if (run >= runs)
        return;

    const int first = run * RUN, end = min(first + RUN, job.count);
    candidate best = {job.values[first], first};

    for (int i = first + 1; i < end; i++) {
        const candidate next = {job.values[i], i};

        best = next.value > best.value ? next : best;
    }
    winners[run] = best;
}

static __global__ void search_winners(problem_job job, int runs, const candidate *winners)
{
    candidate best = winners[0];

    for (int run = 1; run < runs; run++) {
        const candidate next = winners[run];

        best = next.value > best.value ? next : best;
    }
    *job.largest = best.value;
    *job.index = best.index;
}

static void solve(problem_job job)
{
    candidate *winners = (candidate *)job.workspace;
    const int runs = blocks_for(job.count, RUN);

    search_runs<<<blocks_for(runs, THREADS), THREADS>>>(job, runs, winners);
    search_winners<<<1, 1>>>(job, runs, winners);
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Arg max, plain", .run = solve)
