/**
 * @file
 * The layers of small neural networks, as a first implementation writes them.
 */
#include "arrays.cuh"

#include <float.h>

enum { BLOCK = 256 };

static __global__ void relu_backward(float *in_gradient, const float *out_gradient, const float *in,
                                     int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        in_gradient[i] = in[i] > 0.0f ? out_gradient[i] : 0.0f;
}

HELD_OUT_CASE(relu_backward)
{
    const int n = 128 * 64 * 56 * 56;
    const float *in = random_reals(n, 1), *out_gradient = random_reals(n, 2);
    float *in_gradient = allocate<float>(n);
    measure([=] { relu_backward<<<blocks_for(n, 512), 512>>>(in_gradient, out_gradient, in, n); });
}

static __global__ void batch_norm(float *out, const float *in, const float *mean,
                                  const float *variance, const float *gain, const float *bias,
                                  int channels, int pixels, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int c = i / pixels % channels;
    out[i] = gain[c] * (in[i] - mean[c]) / sqrtf(variance[c] + 1e-5f) + bias[c];
}

HELD_OUT_CASE(batch_norm_inference)
{
    const int channels = 256, pixels = 56 * 56, n = 64 * channels * pixels;
    const float *in = random_reals(n, 1), *mean = random_reals(channels, 2);
    const float *variance = random_reals(channels, 3, 0.5f, 2.0f);
    const float *gain = random_reals(channels, 4), *bias = random_reals(channels, 5);
    float *out = allocate<float>(n);
    measure([=] {
        batch_norm<<<blocks_for(n, BLOCK), BLOCK>>>(out, in, mean, variance, gain, bias, channels,
                                                    pixels, n);
    });
}

static __global__ void max_pool(float *out, const float *in, int out_side, int window)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= out_side || y >= out_side)
        return;
    int plane = blockIdx.z, in_side = out_side * window;
    float largest = -FLT_MAX;
    for (int dy = 0; dy < window; dy++)
        for (int dx = 0; dx < window; dx++)
            largest =
                fmaxf(largest, in[(plane * in_side + y * window + dy) * in_side + x * window + dx]);
    out[(plane * out_side + y) * out_side + x] = largest;
}

HELD_OUT_CASE(max_pool_2x2)
{
    const int planes = 32 * 64, side = 112, window = 2;
    const float *in = random_reals(planes * side * side * window * window, 1);
    float *out = allocate<float>(planes * side * side);
    const dim3 block(16, 16), grid(blocks_for(side, block.x), blocks_for(side, block.y), planes);
    measure([=] { max_pool<<<grid, block>>>(out, in, side, window); });
}

static __global__ void convolution_layer(float *out, const float *in, const float *filters,
                                         int in_channels, int out_channels, int side)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= side || y >= side)
        return;
    int image = blockIdx.z / out_channels, filter = blockIdx.z % out_channels;
    float sum = 0.0f;
    for (int c = 0; c < in_channels; c++) {
        const float *plane = in + (image * in_channels + c) * side * side;
        const float *weights = filters + (filter * in_channels + c) * 9;
        for (int dy = 0; dy < 3; dy++) {
            for (int dx = 0; dx < 3; dx++) {
                int u = x + dx - 1, v = y + dy - 1;
                if (u >= 0 && u < side && v >= 0 && v < side)
                    sum += weights[dy * 3 + dx] * plane[v * side + u];
            }
        }
    }
    out[(blockIdx.z * side + y) * side + x] = fmaxf(sum, 0.0f);
}

HELD_OUT_CASE(convolution_layer_direct)
{
    const int images = 32, in_channels = 32, out_channels = 64, side = 56;
    const float *in = random_reals(images * in_channels * side * side, 1);
    const float *filters = random_reals(out_channels * in_channels * 9, 2);
    float *out = allocate<float>(images * out_channels * side * side);
    const dim3 block(16, 16);
    const dim3 grid(blocks_for(side, block.x), blocks_for(side, block.y), images * out_channels);
    measure([=] {
        convolution_layer<<<grid, block>>>(out, in, filters, in_channels, out_channels, side);
    });
}

static __global__ void image_to_columns(float *columns, const float *in, int channels, int side,
                                        int window)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int out_side = side - window + 1, patches = out_side * out_side;
    if (i >= channels * patches)
        return;
    int c = i / patches, patch = i % patches;
    int y = patch / out_side, x = patch % out_side;
    for (int dy = 0; dy < window; dy++) {
        for (int dx = 0; dx < window; dx++) {
            int row = (c * window + dy) * window + dx;
            columns[row * patches + patch] = in[(c * side + y + dy) * side + x + dx];
        }
    }
}

HELD_OUT_CASE(image_to_columns)
{
    const int channels = 64, side = 224, window = 5, out_side = side - window + 1;
    const int n = channels * out_side * out_side;
    const float *in = random_reals(channels * side * side, 1);
    float *columns = allocate<float>(n * window * window);
    measure([=] {
        image_to_columns<<<blocks_for(n, 1024), 1024>>>(columns, in, channels, side, window);
    });
}

static __global__ void embed(float *out, const int *tokens, const float *token_table,
                             const float *position_table, int length, int width)
{
    int token = tokens[blockIdx.x], position = blockIdx.x % length;
    for (int j = threadIdx.x; j < width; j += blockDim.x)
        out[blockIdx.x * width + j] =
            token_table[token * width + j] + position_table[position * width + j];
}

HELD_OUT_CASE(token_and_position_embedding)
{
    const int vocabulary = 50257, length = 1024, rows = 64 * length, width = 768;
    const int *tokens = random_integers(rows, 1, vocabulary);
    const float *token_table = random_reals(vocabulary * width, 2);
    const float *position_table = random_reals(length * width, 3);
    float *out = allocate<float>(rows * width);
    measure([=] { embed<<<rows, 128>>>(out, tokens, token_table, position_table, length, width); });
}

static __global__ void score_attention(float *scores, const float *queries, const float *keys,
                                       int length, int width)
{
    int key = blockIdx.x * blockDim.x + threadIdx.x;
    int query = blockIdx.y * blockDim.y + threadIdx.y;
    if (key >= length || query >= length)
        return;
    int first = blockIdx.z * length;
    float score = -FLT_MAX;
    if (key <= query) {
        float sum = 0.0f;
        for (int j = 0; j < width; j++)
            sum += queries[(first + query) * width + j] * keys[(first + key) * width + j];
        score = sum * rsqrtf((float)width);
    }
    scores[(first + query) * length + key] = score;
}

// Neighbouring threads read different rows of the keys, so those loads do not coalesce.
HELD_OUT_CASE(causal_attention_scores)
{
    const int heads = 24, length = 1024, width = 64;
    const float *queries = random_reals(heads * length * width, 1);
    const float *keys = random_reals(heads * length * width, 2);
    float *scores = allocate<float>(heads * length * length);
    const dim3 block(16, 16), grid(length / block.x, length / block.y, heads);
    measure([=] { score_attention<<<grid, block>>>(scores, queries, keys, length, width); });
}

static __global__ void cross_entropy(float *losses, const float *logits, const int *labels,
                                     int classes)
{
    __shared__ float partial[BLOCK];
    const float *row = logits + (size_t)blockIdx.x * classes;
    int t = threadIdx.x;

    float largest = -FLT_MAX;
    for (int j = t; j < classes; j += BLOCK)
        largest = fmaxf(largest, row[j]);
    partial[t] = largest;
    __syncthreads();
    for (int s = BLOCK / 2; s > 0; s /= 2) {
        if (t < s)
            partial[t] = fmaxf(partial[t], partial[t + s]);
        __syncthreads();
    }
    largest = partial[0];
    __syncthreads();

    float sum = 0.0f;
    for (int j = t; j < classes; j += BLOCK)
        sum += expf(row[j] - largest);
    partial[t] = sum;
    __syncthreads();
    for (int s = BLOCK / 2; s > 0; s /= 2) {
        if (t < s)
            partial[t] += partial[t + s];
        __syncthreads();
    }
    if (t == 0)
        losses[blockIdx.x] = logf(partial[0]) + largest - row[labels[blockIdx.x]];
}

HELD_OUT_CASE(cross_entropy_block_per_row)
{
    const int rows = 4096, classes = 32000;
    const float *logits = random_reals(rows * classes, 1, -8.0f, 8.0f);
    const int *labels = random_integers(rows, 2, classes);
    float *losses = allocate<float>(rows);
    measure([=] { cross_entropy<<<rows, BLOCK>>>(losses, logits, labels, classes); });
}

/** A warp takes a group of 128 values, which share a scale. */
static __global__ void quantise(char4 *__restrict__ out, float *__restrict__ scales,
                                const float4 *__restrict__ in)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 v = in[i];
    float largest = fmaxf(fmaxf(fabsf(v.x), fabsf(v.y)), fmaxf(fabsf(v.z), fabsf(v.w)));
    for (int distance = 16; distance > 0; distance /= 2)
        largest = fmaxf(largest, __shfl_xor_sync(0xffffffff, largest, distance));
    float factor = 127.0f / fmaxf(largest, 1e-8f);
    out[i] = make_char4(__float2int_rn(v.x * factor), __float2int_rn(v.y * factor),
                        __float2int_rn(v.z * factor), __float2int_rn(v.w * factor));
    if (i % 32 == 0)
        scales[i / 32] = largest / 127.0f;
}

HELD_OUT_CASE(quantise_to_int8)
{
    const int n = 4096 * 11008, quads = n / 4;
    const float4 *in = (const float4 *)random_reals(n, 1);
    char4 *out = allocate<char4>(quads);
    float *scales = allocate<float>(n / 128);
    measure([=] { quantise<<<quads / BLOCK, BLOCK>>>(out, scales, in); });
}
