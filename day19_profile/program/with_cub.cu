/**
 * @file
 * CUB's sum in place of our own, timed beside it: `with_cub [COUNT]`.
 */
#include "support.h"

#include <cub/device/device_reduce.cuh>

static void *workspace;
static size_t workspace_bytes;

static void allocate_workspace(zero_mean_job job)
{
    CUDA_CHECK(cub::DeviceReduce::Sum(NULL, workspace_bytes, job.x, job.sum, job.count));
    CUDA_CHECK(cudaMalloc(&workspace, workspace_bytes));
}

static cudaError_t zero_mean_with_cub(zero_mean_job job)
{
    CUDA_CHECK(
        cub::DeviceReduce::Sum(workspace, workspace_bytes, job.x, job.sum, job.count, job.stream));
    subtract_mean<<<job.blocks, THREADS, 0, job.stream>>>(job.x, job.y, job.count, job.sum);
    return cudaGetLastError();
}

int main(int argc, char **argv)
{
    const size_t count = number_argument(argc, argv, 1, 1 << 26);
    float *x = allocate_floats(count);

    fill(x, count);
    const zero_mean_job job = create_job(x, count);
    allocate_workspace(job);

    run_and_verify(zero_mean_with_cub, job, x);
    run_and_verify(zero_mean, job, x);
    printf("right: %zu elements, %zu bytes of workspace\n", count, workspace_bytes);
    print_times("with our sum", zero_mean, job);
    print_times("with CUB's sum", zero_mean_with_cub, job);

    CUDA_CHECK(cudaFree(workspace));
    destroy_job(job);
    free(x);
    return 0;
}
