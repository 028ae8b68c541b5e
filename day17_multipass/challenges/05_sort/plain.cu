/**
 * @file
 * Merge sorted runs of 1 pair into runs of 2, those into runs of 4, and so on.
 *
 * A thread has one pair. It finds by binary search how many pairs of the neighbouring run must come
 * before its own, and that gives its place in the merged run.
 */
#include "problem.h"

enum { THREADS = 256 };

static __global__ void merge_runs(const unsigned *keys, const unsigned *values, unsigned *to_keys,
                                  unsigned *to_values, unsigned count, unsigned run)
{
    const unsigned i = blockIdx.x * THREADS + threadIdx.x;

    if (i >= count)
        return;

    const unsigned key = keys[i], own_start = i - i % run;
    const unsigned other_start = min(own_start ^ run, count);
    const bool other_is_earlier = other_start < own_start; // Then it wins the ties.
    unsigned low = other_start, high = min(other_start + run, count);

    while (low < high) {
        const unsigned middle = (low + high) / 2, other = keys[middle];

        if (other < key || (other == key && other_is_earlier))
            low = middle + 1;
        else
            high = middle;
    }

    const unsigned place = min(own_start, other_start) + (i - own_start) + (low - other_start);
    to_keys[place] = key;
    to_values[place] = values[i];
}

static void solve(problem_job job)
{
    unsigned *spare_keys = (unsigned *)job.workspace, *spare_values = spare_keys + job.count;
    const unsigned *keys = job.keys, *values = job.values;
    int merges = 1;

    while ((1 << merges) < job.count)
        merges++;
    for (int merge = 0; merge < merges; merge++) {
        const bool to_output = (merges - merge) % 2 == 1; // By turns, and the last merge does.
        unsigned *to_keys = to_output ? job.sorted_keys : spare_keys;
        unsigned *to_values = to_output ? job.sorted_values : spare_values;

        merge_runs<<<blocks_for(job.count, THREADS), THREADS>>>(keys, values, to_keys, to_values,
                                                                job.count, 1u << merge);
        keys = to_keys;
        values = to_values;
    }
    CUDA_CHECK(cudaGetLastError());
}

PROBLEM_STEP(.title = "Sort, plain", .run = solve)
