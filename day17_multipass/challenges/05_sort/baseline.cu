/**
 * @file
 * The sort by NVIDIA's library CUB.
 */
#include "problem.h"

#include <cub/device/device_radix_sort.cuh>

static void *scratch;
static size_t scratch_bytes;

/** With NULL for `memory`, CUB only sets `scratch_bytes` to what it needs. */
static void call_cub(problem_job job, void *memory)
{
    CUDA_CHECK(cub::DeviceRadixSort::SortPairs(memory, scratch_bytes, job.keys, job.sorted_keys,
                                               job.values, job.sorted_values, job.count, 0, 32,
                                               cudaStreamPerThread));
}

static void solve(problem_job job)
{
    static int prepared_count;

    if (job.count != prepared_count) {
        call_cub(job, NULL);
        CUDA_CHECK(cudaFree(scratch));
        CUDA_CHECK(cudaMalloc(&scratch, scratch_bytes));
        prepared_count = job.count;
    }
    call_cub(job, scratch);
}

PROBLEM_BASELINE(.title = "CUB", .run = solve)
