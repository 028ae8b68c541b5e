/**
 * @file
 * Kernels that touch each element once and in order, with accesses from one byte to sixteen.
 */
#include "arrays.cuh"

#include <cuda_fp16.h>

template <typename T> static __global__ void copy_elements(T *out, const T *in, size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = in[i];
}

template <typename T> static void measure_copy(size_t bytes)
{
    const size_t n = bytes / sizeof(T);
    const T *in = (const T *)random_reals(bytes / sizeof(float), 1);
    T *out = allocate<T>(n);
    measure([=] { copy_elements<<<blocks_for(n, 256), 256>>>(out, in, n); });
}

CASE(copy_bytes)
{
    measure_copy<unsigned char>(100000000);
}

CASE(copy_float)
{
    measure_copy<float>(256 << 20);
}

CASE(copy_float4)
{
    measure_copy<float4>(512 << 20);
}

static __global__ void saxpy(int n, float a, const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

static void measure_saxpy(int n)
{
    const float *x = random_reals(n, 1);
    float *y = random_reals(n, 2);
    measure([=] { saxpy<<<blocks_for(n, 256), 256>>>(n, 0.5f, x, y); });
}

CASE(saxpy)
{
    measure_saxpy(50000017);
}

// The two arrays take 16 MiB, so each launch finds them where the last one left them.
CASE(saxpy_in_l2)
{
    measure_saxpy(1 << 21);
}

static __global__ void add_halves(__half *c, const __half *a, const __half *b, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = __hadd(a[i], b[i]);
}

CASE(add_half)
{
    const int n = 1 << 26;
    const __half *a = random_reals<__half>(n, 1), *b = random_reals<__half>(n, 2);
    __half *c = allocate<__half>(n);
    measure([=] { add_halves<<<blocks_for(n, 512), 512>>>(c, a, b, n); });
}

static __device__ float gelu(float x)
{
    return 0.5f * x * (1.0f + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
}

static __global__ void bias_gelu(__half2 *__restrict__ out, const __half2 *__restrict__ in,
                                 const __half2 *__restrict__ bias, int pairs, int row_pairs)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < pairs) {
        float2 x = __half22float2(__hadd2(in[i], bias[i % row_pairs]));
        out[i] = __floats2half2_rn(gelu(x.x), gelu(x.y));
    }
}

CASE(bias_gelu_half2)
{
    const int width = 3072, pairs = 10000 * width / 2;
    const __half2 *in = (const __half2 *)random_reals<__half>(2 * pairs, 1, -3.0f, 3.0f);
    const __half2 *bias = (const __half2 *)random_reals<__half>(width, 2);
    __half2 *out = allocate<__half2>(pairs);
    measure([=] { bias_gelu<<<blocks_for(pairs, 256), 256>>>(out, in, bias, pairs, width / 2); });
}

static __global__ void adam(float *weight, float *mean, float *variance, const float *gradient,
                            float rate, size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float g = gradient[i];
    mean[i] = 0.9f * mean[i] + 0.1f * g;
    variance[i] = 0.999f * variance[i] + 0.001f * g * g;
    weight[i] -= rate * mean[i] / (sqrtf(variance[i]) + 1e-8f);
}

CASE(adam_step)
{
    const size_t n = 25557032;
    float *weight = random_reals(n, 1), *mean = random_reals(n, 2);
    float *variance = random_reals(n, 3, 0.1f, 1.0f);
    const float *gradient = random_reals(n, 4);
    measure(
        [=] { adam<<<blocks_for(n, 1024), 1024>>>(weight, mean, variance, gradient, 1e-3f, n); });
}
