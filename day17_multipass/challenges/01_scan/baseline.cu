/**
 * @file
 * The scan by NVIDIA's library CUB.
 */
#include "problem.h"

#include <cub/device/device_scan.cuh>

static void *scratch;
static size_t scratch_bytes;

/** With NULL for `memory`, CUB only sets `scratch_bytes` to what it needs. */
static void call_cub(problem_job job, void *memory)
{
    CUDA_CHECK(cub::DeviceScan::InclusiveSum(memory, scratch_bytes, job.values, job.sums, job.count,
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
