/**
 * @file
 * The same work on managed memory, and what it costs to move the pages: `managed [COUNT]`.
 */
#include "support.h"

static cudaError_t prefetch(const float *array, size_t count, int device, cudaStream_t stream)
{
#if CUDART_VERSION >= 13000
    const cudaMemLocation location = {cudaMemLocationTypeDevice, device};
    return cudaMemPrefetchAsync(array, count * sizeof *array, location, 0, stream);
#else
    return cudaMemPrefetchAsync(array, count * sizeof *array, device, stream);
#endif
}

static cudaError_t prefetch_and_run(zero_mean_job job)
{
    int device, can_prefetch;

    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&can_prefetch, cudaDevAttrConcurrentManagedAccess, device));
    if (can_prefetch) {
        CUDA_CHECK(prefetch(job.x, job.count, device, job.stream));
        CUDA_CHECK(prefetch(job.y, job.count, device, job.stream));
    }
    return zero_mean(job);
}

int main(int argc, char **argv)
{
    zero_mean_job job;
    float *x;

    job.count = number_argument(argc, argv, 1, 1 << 22);
    CUDA_CHECK(cudaStreamCreate(&job.stream));
    CUDA_CHECK(cudaMallocManaged(&x, job.count * sizeof *x));
    CUDA_CHECK(cudaMallocManaged(&job.y, job.count * sizeof *job.y));
    CUDA_CHECK(cudaMalloc(&job.sum, sizeof *job.sum)); // The host never looks at the sum.
    CUDA_CHECK(choose_blocks(job.count, &job.blocks));
    job.x = x;

    fill(x, job.count);
    CUDA_CHECK(zero_mean(job));
    CUDA_CHECK(cudaStreamSynchronize(job.stream)); // No copy is left that would wait for us.
    verify(x, job.y, job.count);

    // Each `fill` and `verify` brings the pages back to the host.
    fill(x, job.count);
    const float from_host = time_us(zero_mean, job);
    const float on_device = time_us(zero_mean, job);
    verify(x, job.y, job.count);

    fill(x, job.count);
    const float prefetched = time_us(prefetch_and_run, job);
    verify(x, job.y, job.count);

    printf("right: %zu elements\n", job.count);
    printf("pages on the host: %.1f us\n", from_host);
    printf("pages on the device: %.1f us\n", on_device);
    printf("pages on the host, with a prefetch: %.1f us\n", prefetched);
    destroy_job(job);
    return 0;
}
