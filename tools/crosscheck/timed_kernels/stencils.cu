/**
 * @file
 * Stencils, convolutions and image kernels, in which neighbouring threads read the same data.
 */
#include "arrays.cuh"

enum { MOST_WEIGHTS = 128 };

static __constant__ float weights[MOST_WEIGHTS];

static void set_weights(int count)
{
    float values[MOST_WEIGHTS];
    for (int i = 0; i < count; i++)
        values[i] = unit_float(random_bits(9, i)) / count;
    CUDA_CHECK(cudaMemcpyToSymbol(weights, values, count * sizeof(float)));
}

static __global__ void convolve_1d(float *out, const float *in, int n, int taps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float sum = 0.0f;
    for (int k = 0; k < taps; k++) {
        int j = i + k - taps / 2;
        if (j >= 0 && j < n)
            sum += weights[k] * in[j];
    }
    out[i] = sum;
}

CASE(convolution_1d_constant)
{
    const int n = 20000000, taps = 65;
    set_weights(taps);
    const float *in = random_reals(n, 1);
    float *out = allocate<float>(n);
    measure([=] { convolve_1d<<<blocks_for(n, 256), 256>>>(out, in, n, taps); });
}

enum { TILE = 16, RADIUS = 3, FILTER = 2 * RADIUS + 1, PADDED = TILE + 2 * RADIUS };

static __global__ void convolve_2d(float *__restrict__ out, const float *__restrict__ in, int width,
                                   int height)
{
    __shared__ float tile[PADDED][PADDED];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int i = threadIdx.y * TILE + threadIdx.x; i < PADDED * PADDED; i += TILE * TILE) {
        int x = min(max(left + i % PADDED - RADIUS, 0), width - 1);
        int y = min(max(top + i / PADDED - RADIUS, 0), height - 1);
        tile[i / PADDED][i % PADDED] = in[y * width + x];
    }
    __syncthreads();
    int x = left + threadIdx.x, y = top + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float sum = 0.0f;
    for (int dy = 0; dy < FILTER; dy++)
        for (int dx = 0; dx < FILTER; dx++)
            sum += weights[dy * FILTER + dx] * tile[threadIdx.y + dy][threadIdx.x + dx];
    out[y * width + x] = sum;
}

CASE(convolution_2d_shared)
{
    const int width = 6000, height = 4000;
    set_weights(FILTER * FILTER);
    const float *in = random_reals(width * height, 1);
    float *out = allocate<float>(width * height);
    const dim3 block(TILE, TILE), grid = grid_for(width, height, block);
    measure([=] { convolve_2d<<<grid, block>>>(out, in, width, height); });
}

static __global__ void jacobi(float *out, const float *in, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1) {
        int i = y * n + x;
        out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
    }
}

CASE(jacobi_2d)
{
    const int n = 8194;
    const float *in = random_reals(n * n, 1);
    float *out = allocate<float>(n * n);
    const dim3 block(16, 16), grid = grid_for(n, n, block);
    measure([=] { jacobi<<<grid, block>>>(out, in, n); });
}

static __global__ void diffuse(double *__restrict__ out, const double *__restrict__ in, double rate,
                               int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x + 1;
    int y = blockIdx.y * blockDim.y + threadIdx.y + 1;
    int z = blockIdx.z * blockDim.z + threadIdx.z + 1;
    if (x >= n - 1 || y >= n - 1 || z >= n - 1)
        return;
    size_t plane = (size_t)n * n, i = z * plane + y * n + x;
    double around = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - plane] + in[i + plane];
    out[i] = in[i] + rate * (around - 6.0 * in[i]);
}

CASE(heat_3d_double)
{
    const int n = 350;
    const double *in = random_reals<double>(n * n * n, 1);
    double *out = allocate<double>(n * n * n);
    const dim3 block(32, 4, 2);
    const dim3 grid(blocks_for(n - 2, block.x), blocks_for(n - 2, block.y),
                    blocks_for(n - 2, block.z));
    measure([=] { diffuse<<<grid, block>>>(out, in, 0.1, n); });
}

static __global__ void sobel(unsigned char *out, const unsigned char *in, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || x >= width - 1 || y < 1 || y >= height - 1)
        return;
    const unsigned char *row = in + y * width + x, *above = row - width, *below = row + width;
    int gx = above[1] + 2 * row[1] + below[1] - above[-1] - 2 * row[-1] - below[-1];
    int gy = below[-1] + 2 * below[0] + below[1] - above[-1] - 2 * above[0] - above[1];
    out[y * width + x] = (unsigned char)min(abs(gx) + abs(gy), 255);
}

CASE(sobel_edges)
{
    const int width = 7680, height = 4320;
    const unsigned char *in = random_integers<unsigned char>(width * height, 1, 256);
    unsigned char *out = allocate<unsigned char>(width * height);
    const dim3 block(32, 8), grid = grid_for(width, height, block);
    measure([=] { sobel<<<grid, block>>>(out, in, width, height); });
}

static __global__ void to_grey(unsigned char *grey, const unsigned char *rgb, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) {
        int i = y * width + x;
        grey[i] = (unsigned char)(0.299f * rgb[3 * i] + 0.587f * rgb[3 * i + 1] +
                                  0.114f * rgb[3 * i + 2]);
    }
}

CASE(rgb_to_grey)
{
    const int width = 8256, height = 5504;
    const unsigned char *rgb = random_integers<unsigned char>(3 * width * height, 1, 256);
    unsigned char *grey = allocate<unsigned char>(width * height);
    const dim3 block(16, 16), grid = grid_for(width, height, block);
    measure([=] { to_grey<<<grid, block>>>(grey, rgb, width, height); });
}

static __global__ void rotate_image(float *out, const float *in, int n, float cosine, float sine)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    float centre = 0.5f * n;
    float u = centre + cosine * (x - centre) - sine * (y - centre);
    float v = centre + sine * (x - centre) + cosine * (y - centre);
    float value = 0.0f;
    if (u >= 0.0f && u < n - 1 && v >= 0.0f && v < n - 1) {
        const float *corner = in + (int)v * n + (int)u;
        float across = u - floorf(u), down = v - floorf(v);
        float upper = corner[0] + across * (corner[1] - corner[0]);
        float lower = corner[n] + across * (corner[n + 1] - corner[n]);
        value = upper + down * (lower - upper);
    }
    out[y * n + x] = value;
}

CASE(rotate_bilinear)
{
    const int n = 6000;
    const float *in = random_reals(n * n, 1);
    float *out = allocate<float>(n * n);
    const dim3 block(32, 8), grid = grid_for(n, n, block);
    measure([=] { rotate_image<<<grid, block>>>(out, in, n, 0.8f, 0.6f); });
}
