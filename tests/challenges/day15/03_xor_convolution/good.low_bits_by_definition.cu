/**
 * @file
 * Only the bits from 5 up are transformed, four stages a launch. The lowest five are convolved
 * by the definition, with a thread for each output.
 */
#include "problem.h"

enum { THREADS = 128, BITS = 4, HELD = 1 << BITS, LOW = 5 };

/** Runs `bits` stages from stage s on, from `narrow` if there is one and else in place. */
static __global__ void pass(const int32_t *narrow, int64_t *y, int n, int s, int bits, int shift)
{
    const int t = blockIdx.x * blockDim.x + threadIdx.x;
    const int first = (t >> s << (s + bits)) + (t & ((1 << s) - 1));
    int64_t v[HELD] = {0};

    if (t >= 1 << (n - bits))
        return;
#pragma unroll
    for (int k = 0; k < HELD; k++)
        if (k < 1 << bits)
            v[k] = narrow ? narrow[first + (k << s)] : y[first + (k << s)];
#pragma unroll
    for (int r = 0; r < BITS; r++)
#pragma unroll
        for (int k = 0; k < HELD; k++)
            if (r < bits && !(k & 1 << r)) {
                const int64_t low = v[k], high = v[k | 1 << r];

                v[k] = low + high;
                v[k | 1 << r] = low - high;
            }
#pragma unroll
    for (int k = 0; k < HELD; k++)
        if (k < 1 << bits)
            y[first + (k << s)] = v[k] >> shift;
}

static __global__ void convolve(const int64_t *a, const int64_t *b, int64_t *c, int n, int low)
{
    const int k = blockIdx.x * blockDim.x + threadIdx.x;
    int64_t sum = 0;

    if (k >= 1 << n)
        return;
    for (int i = 0; i < 1 << low; i++)
        sum += a[(k >> low << low) + i] * b[k ^ i];
    c[k] = sum;
}

static void transform(const int32_t *narrow, int64_t *y, int n, int low, int shift)
{
    int s = low;

    do {
        const int bits = n - s < BITS ? n - s : BITS;

        pass<<<blocks_for(1 << (n - bits), THREADS), THREADS>>>(s == low ? narrow : NULL, y, n, s,
                                                                bits, s + bits == n ? shift : 0);
        s += bits;
    } while (s < n);
}

static void solve(problem_job job)
{
    const int low = job.n < LOW ? job.n : LOW, length = 1 << job.n;
    int64_t *both;

    CUDA_CHECK(cudaMalloc(&both, 2 * sizeof *both * length));
    transform(job.a, both, job.n, low, 0);
    transform(job.b, both + length, job.n, low, 0);
    convolve<<<blocks_for(length, THREADS), THREADS>>>(both, both + length, job.c, job.n, low);
    transform(NULL, job.c, job.n, low, job.n - low);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaFree(both));
}

PROBLEM_STEP(.title = "Xor convolution", .run = solve)
