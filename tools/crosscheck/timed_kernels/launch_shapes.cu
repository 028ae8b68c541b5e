/**
 * @file
 * Plain work in launches that fill the GPU, starve it or swamp it with blocks.
 */
#include "arrays.cuh"

static __global__ void add_vectors(float *c, const float *a, const float *b, size_t n)
{
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride)
        c[i] = a[i] + b[i];
}

static void measure_add(size_t n, unsigned blocks, unsigned threads, size_t shared_bytes = 0)
{
    const float *a = random_reals(n, 1), *b = random_reals(n, 2);
    float *c = allocate<float>(n);
    measure([=] { add_vectors<<<blocks, threads, shared_bytes>>>(c, a, b, n); });
}

CASE(grid_stride_loop)
{
    measure_add(60000000, 2048, 256);
}

CASE(too_few_blocks)
{
    measure_add(1 << 23, 8, 256);
}

CASE(millions_of_tiny_blocks)
{
    measure_add(3000000 * 8, 3000000, 8);
}

CASE(tiny_launch)
{
    measure_add(1000, 4, 256);
}

// The kernel never touches its shared memory, but reserving it leaves room for few blocks.
CASE(low_occupancy_by_shared)
{
    measure_add(1 << 25, (1 << 25) / 64, 64, 48 << 10);
}

/** Divides the work as CPU threads would, so that neighbouring lanes are a chunk apart. */
static __global__ void scale_chunks(float *out, const float *in, float factor, int chunk, int n)
{
    int begin = (blockIdx.x * blockDim.x + threadIdx.x) * chunk;
    int end = min(begin + chunk, n);
    for (int i = begin; i < end; i++)
        out[i] = factor * in[i];
}

CASE(chunk_per_thread)
{
    const int n = 30000000, blocks = 1024, threads = 256;
    const int chunk = blocks_for(n, blocks * threads);
    const float *in = random_reals(n, 1);
    float *out = allocate<float>(n);
    measure([=] { scale_chunks<<<blocks, threads>>>(out, in, 2.0f, chunk, n); });
}

enum { SAMPLES = 160 };

/** Keeps a whole series in registers, so that it need not be read again once its mean is known. */
static __global__ void centre_series(float *__restrict__ out, const float *__restrict__ in, int n)
{
    int series = blockIdx.x * blockDim.x + threadIdx.x;
    if (series >= n)
        return;
    float samples[SAMPLES], sum = 0.0f;
#pragma unroll
    for (int t = 0; t < SAMPLES; t++) {
        samples[t] = in[t * n + series];
        sum += samples[t];
    }
    float mean = sum / SAMPLES;
#pragma unroll
    for (int t = 0; t < SAMPLES; t++)
        out[t * n + series] = samples[t] - mean;
}

CASE(low_occupancy_by_registers)
{
    const int n = 400000;
    const float *in = random_reals(n * SAMPLES, 1);
    float *out = allocate<float>(n * SAMPLES);
    measure([=] { centre_series<<<blocks_for(n, 128), 128>>>(out, in, n); });
}
