// Uses of values that nothing has written.
#include "bug.cuh"

static __global__ void twice(int *x)
{
    x[T] *= 2; // ERROR short_copy: filled bytes 0 to 255 of 1024
}

BUG(short_copy)
{
    static int host[256];
    int *x;

    cudaMalloc(&x, sizeof host);
    cudaMemcpy(x, host, cured ? sizeof host : 256, cudaMemcpyHostToDevice);
    twice<<<1, 256>>>(x);
    cudaFree(x);
}

static __global__ void count(int *total)
{
    atomicAdd(total, 1); // ERROR sum_not_zeroed: nothing has been copied into this
}

BUG(sum_not_zeroed)
{
    int *total;

    cudaMalloc(&total, sizeof *total);
    if (cured)
        cudaMemset(total, 0, sizeof *total);
    count<<<2, 64>>>(total);
    cudaFree(total);
}

template <bool CURED> static __global__ void sum_first(int *x, int count)
{
    __shared__ int values[64];

    if (T < count || CURED)
        values[T] = T < count ? x[T] : 0;
    for (int stride = 32; stride > 0; stride /= 2) {
        __syncthreads();
        if (T < stride)
            values[T] += values[T + stride]; // ERROR shared_not_filled: 'values', which nothing
    }
    if (T == 0)
        x[0] = values[0];
}

BUG(shared_not_filled)
{
    VERSION(sum_first)<<<1, 64>>>(zeros, 50);
}

static __global__ void largest(int *x, int count)
{
    int value = T < count ? x[T] - 100 : INT_MIN;

    for (int distance = 16; distance > 0; distance /= 2)
        value = max(value, __shfl_down_sync(~0u, value, distance)); // ERROR absent_lane: lane 20
    if (T == 0)
        x[32] = value;
}

BUG(absent_lane)
{
    largest<<<1, cured ? 32 : 20>>>(zeros, 20);
}

static __global__ void with_next(int *x, int count)
{
    if (T >= count)
        return;

    const int next = __shfl_down_sync(~0u, x[T], 1); // ERROR absent_lane_in_vector: lane 20
    ((int2 *)(x + 64))[T] = make_int2(T, next);
}

BUG(absent_lane_in_vector)
{
    with_next<<<1, 32>>>(zeros, cured ? 32 : 20);
}

static __global__ void number(int *x)
{
    x[blockIdx.x * blockDim.x + T] = T;
}

BUG(too_few_threads)
{
    static int host[COUNT];
    int *x;

    cudaMalloc(&x, BYTES);
    number<<<COUNT / 256 - !cured, 256>>>(x);
    cudaMemcpy(host, x, BYTES, cudaMemcpyDeviceToHost); // NOTE too_few_threads: from byte 15360
    cudaFree(x);
}
