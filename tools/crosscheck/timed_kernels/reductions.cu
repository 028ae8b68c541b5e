/**
 * @file
 * Sums, scans and normalisations, in which a thread, a warp or a block combines many values.
 */
#include "arrays.cuh"

#include <float.h>

enum { BLOCK = 256, WARPS = BLOCK / 32 };

static __device__ float warp_sum(float value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(0xffffffff, value, distance);
    return value;
}

/** Every thread gets the sum. The second barrier lets a kernel call this again. */
static __device__ float block_sum(float value)
{
    __shared__ float partial[WARPS];
    int lane = threadIdx.x % 32;
    value = warp_sum(value);
    if (lane == 0)
        partial[threadIdx.x / 32] = value;
    __syncthreads();
    value = lane < WARPS ? partial[lane] : 0.0f;
    __syncthreads();
    return warp_sum(value);
}

/** The interleaved tree keeps every warp busy with few lanes; the sequential one retires warps. */
template <bool interleaved> static __global__ void tree_sum(float *sums, const float *in, int n)
{
    __shared__ float partial[BLOCK];
    unsigned t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    partial[t] = i < n ? in[i] : 0.0f;
    __syncthreads();
    if (interleaved) {
        for (unsigned s = 1; s < blockDim.x; s *= 2) {
            if (t % (2 * s) == 0)
                partial[t] += partial[t + s];
            __syncthreads();
        }
    } else {
        for (unsigned s = blockDim.x / 2; s > 0; s /= 2) {
            if (t < s)
                partial[t] += partial[t + s];
            __syncthreads();
        }
    }
    if (t == 0)
        sums[blockIdx.x] = partial[0];
}

template <bool interleaved> static void measure_tree_sum(int n)
{
    const unsigned blocks = blocks_for(n, BLOCK);
    const float *in = random_reals(n, 1);
    float *sums = allocate<float>(blocks);
    measure([=] { tree_sum<interleaved><<<blocks, BLOCK>>>(sums, in, n); });
}

CASE(sum_interleaved)
{
    measure_tree_sum<true>(1 << 25);
}

CASE(sum_sequential)
{
    measure_tree_sum<false>(50000000);
}

static __global__ void dot(float *result, const float *__restrict__ x, const float *__restrict__ y,
                           int n)
{
    float sum = 0.0f;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += x[i] * y[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

CASE(dot_product)
{
    const int n = 1 << 26;
    const float *x = random_reals(n, 1), *y = random_reals(n, 2);
    float *result = zeros<float>(1);
    measure([=] { dot<<<1024, BLOCK>>>(result, x, y, n); });
}

static __global__ void sum_columns(float *sums, const float *matrix, int rows, int columns)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= columns)
        return;
    float sum = 0.0f;
    for (int row = 0; row < rows; row++)
        sum += matrix[(size_t)row * columns + column];
    sums[column] = sum;
}

// The loads coalesce, but there are too few threads to hide their latency.
CASE(column_sums)
{
    const int rows = 10000, columns = 5000;
    const float *matrix = random_reals(rows * columns, 1);
    float *sums = allocate<float>(columns);
    measure([=] { sum_columns<<<blocks_for(columns, 128), 128>>>(sums, matrix, rows, columns); });
}

/** Hillis and Steele's scan. Two buffers take turns, so that a round needs only one barrier. */
static __global__ void scan_blocks(int *out, const int *in, int n)
{
    extern __shared__ int buffers[];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    int *from = buffers, *to = buffers + blockDim.x;
    from[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int distance = 1; distance < blockDim.x; distance *= 2) {
        to[t] = t >= distance ? from[t] + from[t - distance] : from[t];
        __syncthreads();
        int *written = to;
        to = from;
        from = written;
    }
    if (i < n)
        out[i] = from[t];
}

CASE(block_scan)
{
    const int n = 30000000, threads = 1024;
    const int *in = random_integers(n, 1, 100);
    int *out = allocate<int>(n);
    measure([=] {
        scan_blocks<<<blocks_for(n, threads), threads, 2 * threads * sizeof(int)>>>(out, in, n);
    });
}

/** `lanes` threads share a row. It is 1 or 32, so that whole warps reach the shuffles. */
template <int lanes>
static __global__ void softmax(float *out, const float *in, int rows, int width)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int row = thread / lanes, lane = thread % lanes;
    if (row >= rows)
        return;
    in += (size_t)row * width;
    out += (size_t)row * width;

    float largest = -FLT_MAX;
    for (int j = lane; j < width; j += lanes)
        largest = fmaxf(largest, in[j]);
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, distance));

    float sum = 0.0f;
    for (int j = lane; j < width; j += lanes)
        sum += expf(in[j] - largest);
    if (lanes > 1)
        sum = warp_sum(sum);

    for (int j = lane; j < width; j += lanes)
        out[j] = expf(in[j] - largest) / sum;
}

template <int lanes> static void measure_softmax(int rows, int width)
{
    const float *in = random_reals(rows * width, 1, -5.0f, 5.0f);
    float *out = allocate<float>(rows * width);
    measure(
        [=] { softmax<lanes><<<blocks_for(rows * lanes, BLOCK), BLOCK>>>(out, in, rows, width); });
}

CASE(softmax_thread_per_row)
{
    measure_softmax<1>(32768, 1000);
}

CASE(softmax_warp_per_row)
{
    measure_softmax<32>(32768, 1000);
}

static __global__ void layer_norm(float *__restrict__ out, const float *__restrict__ in,
                                  const float *__restrict__ gain, const float *__restrict__ bias,
                                  int width)
{
    in += (size_t)blockIdx.x * width;
    out += (size_t)blockIdx.x * width;

    float sum = 0.0f;
    for (int j = threadIdx.x; j < width; j += BLOCK)
        sum += in[j];
    float mean = block_sum(sum) / width;

    float squares = 0.0f;
    for (int j = threadIdx.x; j < width; j += BLOCK)
        squares += (in[j] - mean) * (in[j] - mean);
    float scale = rsqrtf(block_sum(squares) / width + 1e-5f);

    for (int j = threadIdx.x; j < width; j += BLOCK)
        out[j] = (in[j] - mean) * scale * gain[j] + bias[j];
}

CASE(layer_norm_block_per_row)
{
    const int rows = 16384, width = 4096;
    const float *in = random_reals(rows * width, 1);
    const float *gain = random_reals(width, 2), *bias = random_reals(width, 3);
    float *out = allocate<float>(rows * width);
    measure([=] { layer_norm<<<rows, BLOCK>>>(out, in, gain, bias, width); });
}
