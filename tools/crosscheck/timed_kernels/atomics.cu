/**
 * @file
 * Histograms, sums and queues built on atomics, both contended and spread out.
 * No total decides a branch, so none is cleared between launches.
 */
#include "arrays.cuh"

static __global__ void count_in_global(unsigned *bins, const int *keys, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(&bins[keys[i]], 1u);
}

static void measure_global_histogram(int n, int bin_count)
{
    const int *keys = random_integers(n, 1, bin_count);
    unsigned *bins = zeros<unsigned>(bin_count);
    measure([=] { count_in_global<<<blocks_for(n, 256), 256>>>(bins, keys, n); });
}

CASE(histogram_global_256_bins)
{
    measure_global_histogram(10000000, 256);
}

CASE(histogram_global_million_bins)
{
    measure_global_histogram(1 << 25, 1 << 20);
}

enum { LEVELS = 256 };

/** A block has a thread for each level, so no loop need clear or merge the counts. */
static __global__ void count_in_shared(unsigned *bins, const unsigned char *pixels, size_t n)
{
    __shared__ unsigned counts[LEVELS];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (size_t i = blockIdx.x * LEVELS + threadIdx.x; i < n; i += gridDim.x * LEVELS)
        atomicAdd(&counts[pixels[i]], 1u);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

CASE(histogram_shared)
{
    const size_t n = 1 << 25;
    const unsigned char *pixels = random_integers<unsigned char>(n, 1, LEVELS);
    unsigned *bins = zeros<unsigned>(LEVELS);
    measure([=] { count_in_shared<<<1024, LEVELS>>>(bins, pixels, n); });
}

enum { GROUPS = 64 };

static __global__ void sum_by_group(float *totals, const int *groups, const float *amounts, int n)
{
    __shared__ float sums[GROUPS];
    if (threadIdx.x < GROUPS)
        sums[threadIdx.x] = 0.0f;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&sums[groups[i]], amounts[i]);
    __syncthreads();
    if (threadIdx.x < GROUPS)
        atomicAdd(&totals[threadIdx.x], sums[threadIdx.x]);
}

// Cubing crowds the keys towards zero, so that a quarter of them fall in the first group.
CASE(skewed_float_sums_shared)
{
    const int n = 8000000;
    std::vector<int> keys(n);
    for (int i = 0; i < n; i++) {
        float u = unit_float(random_bits(1, i));
        keys[i] = (int)(GROUPS * u * u * u);
    }
    const int *groups = upload(keys);
    const float *amounts = random_reals(n, 2);
    float *totals = zeros<float>(GROUPS);
    measure([=] { sum_by_group<<<512, 256>>>(totals, groups, amounts, n); });
}

static __global__ void sum_atomically(float *total, const float *values, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(total, values[i]);
}

CASE(float_sum_on_one_address)
{
    const int n = 1 << 21;
    const float *values = random_reals(n, 1);
    float *total = zeros<float>(1);
    measure([=] { sum_atomically<<<blocks_for(n, 256), 256>>>(total, values, n); });
}

static __global__ void add_to_rows(float *table, const int *tokens, const float *gradients,
                                   int width)
{
    float *row = table + (size_t)tokens[blockIdx.x] * width;
    for (int j = threadIdx.x; j < width; j += blockDim.x)
        atomicAdd(&row[j], gradients[(size_t)blockIdx.x * width + j]);
}

// These atomics coalesce and seldom meet, but their table does not fit L2.
CASE(embedding_gradient)
{
    const int count = 65536, vocabulary = 50257, width = 768;
    const int *tokens = random_integers(count, 1, vocabulary);
    const float *gradients = random_reals(count * width, 2);
    float *table = zeros<float>(vocabulary * width);
    measure([=] { add_to_rows<<<count, 256>>>(table, tokens, gradients, width); });
}

/** The queue is a ring of `n` slots, a power of two, so that its tail may grow without end. */
static __global__ void keep_above(float *queue, unsigned *tail, const float *in, float least, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && in[i] > least)
        queue[atomicAdd(tail, 1u) & (n - 1)] = in[i];
}

CASE(stream_compaction)
{
    const int n = 1 << 25;
    const float *in = random_reals(n, 1);
    float *queue = allocate<float>(n);
    unsigned *tail = zeros<unsigned>(1);
    measure([=] { keep_above<<<blocks_for(n, 256), 256>>>(queue, tail, in, 0.4f, n); });
}
