/**
 * @file
 * Subtracts a vector's mean from each of its elements.
 *
 * This file has the kernels and their launches. It never allocates, waits or ends the program, so
 * any caller can use it: a `main`, a graph's capture, or PyTorch.
 */
#ifndef ZERO_MEAN_CUH
#define ZERO_MEAN_CUH

#include <cuda_runtime.h>

enum { THREADS = 256 };

/** The arguments of `zero_mean`. The device must be able to reach all three pointers. */
typedef struct {
    const float *x;
    float *y;
    float *sum;      /**< Room for one float, which may hold rubbish at the start. */
    size_t count;    /**< At least 1. */
    unsigned blocks; /**< Any number from 1 up gives the right result. */
    cudaStream_t stream;
} zero_mean_job;

__global__ void add_up(const float *x, size_t count, float *sum)
{
    __shared__ float partial[THREADS];
    const unsigned t = threadIdx.x;
    const size_t first = (size_t)blockIdx.x * THREADS + t;
    const size_t grid_threads = (size_t)gridDim.x * THREADS;
    float mine = 0.0f;

    for (size_t i = first; i < count; i += grid_threads)
        mine += x[i];

    partial[t] = mine;
    for (unsigned stride = THREADS / 2; stride > 0; stride /= 2) {
        __syncthreads(); // This round reads what the last one wrote.
        if (t < stride)
            partial[t] += partial[t + stride];
    }
    if (t == 0)
        atomicAdd(sum, partial[0]);
}

__global__ void subtract_mean(const float *x, float *y, size_t count, const float *sum)
{
    const size_t first = (size_t)blockIdx.x * THREADS + threadIdx.x;
    const size_t grid_threads = (size_t)gridDim.x * THREADS;
    const float mean = *sum / count;

    for (size_t i = first; i < count; i += grid_threads)
        y[i] = x[i] - mean;
}

/** Queues the work in the job's stream, and returns without waiting for it. */
static inline cudaError_t zero_mean(zero_mean_job job)
{
    cudaError_t error = cudaMemsetAsync(job.sum, 0, sizeof *job.sum, job.stream);
    if (error != cudaSuccess)
        return error;

    add_up<<<job.blocks, THREADS, 0, job.stream>>>(job.x, job.count, job.sum);
    error = cudaGetLastError();
    if (error != cudaSuccess)
        return error;

    subtract_mean<<<job.blocks, THREADS, 0, job.stream>>>(job.x, job.y, job.count, job.sum);
    return cudaGetLastError();
}

/** Chooses as many blocks as the current card holds at once, or fewer if the vector is short. */
static inline cudaError_t choose_blocks(size_t count, unsigned *blocks)
{
    int device = 0, sms = 0, blocks_per_sm = 0;

    cudaError_t error = cudaGetDevice(&device);
    if (error == cudaSuccess)
        error = cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device);
    if (error == cudaSuccess)
        error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks_per_sm, add_up, THREADS, 0);

    const size_t at_once = (size_t)sms * blocks_per_sm, needed = (count + THREADS - 1) / THREADS;
    *blocks = needed < at_once ? needed : at_once;
    return error;
}

#endif
