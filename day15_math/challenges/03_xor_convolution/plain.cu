/**
 * @file
 * Run the three transforms one after another, with a launch for each stage.
 *
 * The transform of a is made in the output, and that of b in memory of our own.
 */
#include "problem.h"

enum { THREADS = 256 };

static __global__ void widen(problem_job job, int64_t *device_other, size_t length)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;

    if (i < length) {
        job.c[i] = job.a[i];
        device_other[i] = job.b[i];
    }
}

static __global__ void stage(int64_t *x, size_t pairs, int s)
{
    const size_t distance = (size_t)1 << s;
    const size_t pair = (size_t)blockIdx.x * blockDim.x + threadIdx.x;

    if (pair < pairs) {
        const size_t low_bits = pair & (distance - 1), high_bits = pair - low_bits;
        const size_t i = 2 * high_bits + low_bits;
        const int64_t low = x[i], high = x[i + distance];

        x[i] = low + high;
        x[i + distance] = low - high;
    }
}

static __global__ void multiply(int64_t *x, const int64_t *factors, size_t length)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;

    if (i < length)
        x[i] *= factors[i];
}

static __global__ void divide(int64_t *x, size_t length)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;

    if (i < length)
        x[i] /= (int64_t)length; // Without the cast, C would make x[i] unsigned.
}

static void transform(int64_t *x, int n)
{
    const size_t pairs = (size_t)1 << (n - 1);

    for (int s = 0; s < n; s++)
        stage<<<blocks_for(pairs, THREADS), THREADS>>>(x, pairs, s);
}

static void solve(problem_job job)
{
    const size_t length = (size_t)1 << job.n;
    const unsigned blocks = blocks_for(length, THREADS);
    int64_t *device_other;

    CUDA_CHECK(cudaMalloc(&device_other, length * sizeof(int64_t)));

    widen<<<blocks, THREADS>>>(job, device_other, length);
    transform(job.c, job.n);
    transform(device_other, job.n);
    multiply<<<blocks, THREADS>>>(job.c, device_other, length);
    transform(job.c, job.n);
    divide<<<blocks, THREADS>>>(job.c, length);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaFree(device_other)); // Waits for the launches first.
}

PROBLEM_STEP(.title = "Xor convolution, plain", .run = solve)
