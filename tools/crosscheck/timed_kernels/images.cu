/**
 * @file
 * Kernels that filter, search and draw images.
 */
#include "arrays.cuh"

#include <float.h>

static unsigned char *random_bytes(size_t n, unsigned seed)
{
    return random_integers<unsigned char>(n, seed, 256);
}

static __global__ void box_blur(uchar4 *out, const uchar4 *in, int width, int height, int radius)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int red = 0, green = 0, blue = 0, count = 0;
    for (int v = y - radius; v <= y + radius; v++) {
        for (int u = x - radius; u <= x + radius; u++) {
            if (u >= 0 && u < width && v >= 0 && v < height) {
                uchar4 pixel = in[v * width + u];
                red += pixel.x;
                green += pixel.y;
                blue += pixel.z;
                count++;
            }
        }
    }
    out[y * width + x] = make_uchar4(red / count, green / count, blue / count, 255);
}

HELD_OUT_CASE(box_blur_rgba)
{
    const int width = 3840, height = 2160;
    const uchar4 *in = (const uchar4 *)random_bytes(4 * width * height, 1);
    uchar4 *out = allocate<uchar4>(width * height);
    const dim3 block(16, 16), grid = grid_for(width, height, block);
    measure([=] { box_blur<<<grid, block>>>(out, in, width, height, 4); });
}

enum { TILE = 32, RADIUS = 8, TAPS = 2 * RADIUS + 1 };

static __constant__ float gaussian[TAPS];

static __global__ void blur_columns(float *out, const float *in, int width, int height)
{
    __shared__ float tile[TILE + 2 * RADIUS][TILE];
    int x = blockIdx.x * TILE + threadIdx.x, top = blockIdx.y * TILE;
    for (int row = threadIdx.y; row < TILE + 2 * RADIUS; row += blockDim.y)
        tile[row][threadIdx.x] = in[min(max(top + row - RADIUS, 0), height - 1) * width + x];
    __syncthreads();
    for (int row = threadIdx.y; row < TILE; row += blockDim.y) {
        float sum = 0.0f;
        for (int k = 0; k < TAPS; k++)
            sum += gaussian[k] * tile[row + k][threadIdx.x];
        out[(top + row) * width + x] = sum;
    }
}

HELD_OUT_CASE(gaussian_column_pass)
{
    const int width = 8192, height = 6144;
    float weights[TAPS];
    for (int k = 0; k < TAPS; k++)
        weights[k] = 0.133f * expf(-(k - RADIUS) * (k - RADIUS) / 18.0f);
    CUDA_CHECK(cudaMemcpyToSymbol(gaussian, weights, sizeof(weights)));
    const float *in = random_reals(width * height, 1);
    float *out = allocate<float>(width * height);
    const dim3 block(TILE, 8), grid(width / TILE, height / TILE);
    measure([=] { blur_columns<<<grid, block>>>(out, in, width, height); });
}

static __global__ void bilateral(float *out, const float *in, int width, int height, int radius,
                                 float space_sigma, float range_sigma)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    float centre = in[y * width + x], sum = 0.0f, total_weight = 0.0f;
    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            int u = min(max(x + dx, 0), width - 1), v = min(max(y + dy, 0), height - 1);
            float value = in[v * width + u], change = value - centre;
            float weight = expf(-(dx * dx + dy * dy) / (2.0f * space_sigma * space_sigma) -
                                change * change / (2.0f * range_sigma * range_sigma));
            sum += weight * value;
            total_weight += weight;
        }
    }
    out[y * width + x] = sum / total_weight;
}

HELD_OUT_CASE(bilateral_filter)
{
    const int width = 2560, height = 1440;
    const float *in = random_reals(width * height, 1, 0.0f, 1.0f);
    float *out = allocate<float>(width * height);
    const dim3 block(32, 8), grid = grid_for(width, height, block);
    measure([=] { bilateral<<<grid, block>>>(out, in, width, height, 5, 3.0f, 0.2f); });
}

static __global__ void correct_gamma(float *out, const float *in, int width, int height,
                                     float exponent)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    int column = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < height && column < width)
        out[row * width + column] = powf(in[row * width + column], exponent);
}

// The row comes from threadIdx.x, so a warp walks down a column.
HELD_OUT_CASE(gamma_with_swapped_axes)
{
    const int width = 6000, height = 4000;
    const float *in = random_reals(width * height, 1, 0.0f, 1.0f);
    float *out = allocate<float>(width * height);
    const dim3 block(32, 32), grid = grid_for(height, width, block);
    measure([=] { correct_gamma<<<grid, block>>>(out, in, width, height, 1.0f / 2.2f); });
}

static __global__ void integrate_rows(int *sums, const unsigned char *in, int width, int height)
{
    int y = blockIdx.x * blockDim.x + threadIdx.x;
    if (y >= height)
        return;
    int sum = 0;
    for (int x = 0; x < width; x++) {
        sum += in[y * width + x];
        sums[y * width + x] = sum;
    }
}

HELD_OUT_CASE(integral_image_thread_per_row)
{
    const int width = 3840, height = 2160;
    const unsigned char *in = random_bytes(width * height, 1);
    int *sums = allocate<int>(width * height);
    measure([=] { integrate_rows<<<blocks_for(height, 64), 64>>>(sums, in, width, height); });
}

static __global__ void match_template(int *costs, const unsigned char *image,
                                      const unsigned char *patch, int width, int height, int side)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x + side > width || y + side > height)
        return;
    int cost = 0;
    for (int dy = 0; dy < side; dy++)
        for (int dx = 0; dx < side; dx++)
            cost += abs(image[(y + dy) * width + x + dx] - patch[dy * side + dx]);
    costs[y * width + x] = cost;
}

HELD_OUT_CASE(template_matching)
{
    const int width = 1920, height = 1080, side = 32;
    const unsigned char *image = random_bytes(width * height, 1);
    const unsigned char *patch = random_bytes(side * side, 2);
    int *costs = allocate<int>(width * height);
    const dim3 block(16, 16), grid = grid_for(width, height, block);
    measure([=] { match_template<<<grid, block>>>(costs, image, patch, width, height, side); });
}

enum { ANGLES = 180, EDGE_THRESHOLD = 243 };

static __global__ void vote_for_lines(int *votes, const unsigned char *edges, int width, int height,
                                      int reach)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height || edges[y * width + x] < EDGE_THRESHOLD)
        return;
    for (int step = 0; step < ANGLES; step++) {
        float angle = step * (3.14159265f / ANGLES);
        int distance = __float2int_rn(x * cosf(angle) + y * sinf(angle));
        atomicAdd(&votes[(distance + reach) * ANGLES + step], 1);
    }
}

HELD_OUT_CASE(hough_lines)
{
    const int width = 1920, height = 1080, reach = width + height;
    const unsigned char *edges = random_bytes(width * height, 1);
    int *votes = zeros<int>(2 * reach * ANGLES);
    const dim3 block(16, 16), grid = grid_for(width, height, block);
    measure([=] { vote_for_lines<<<grid, block>>>(votes, edges, width, height, reach); });
}

enum { SPHERES = 200 };

struct Sphere {
    float x, y, z, radius, red, green, blue;
};

static __constant__ Sphere spheres[SPHERES];

static __global__ void trace_spheres(uchar4 *out, int side)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    float nearest = -FLT_MAX, red = 0.0f, green = 0.0f, blue = 0.0f;
    for (int i = 0; i < SPHERES; i++) {
        float dx = x - spheres[i].x, dy = y - spheres[i].y, radius = spheres[i].radius;
        float inside = radius * radius - dx * dx - dy * dy;
        if (inside <= 0.0f)
            continue;
        float dz = sqrtf(inside);
        if (spheres[i].z + dz > nearest) {
            float shade = 255.0f * dz / radius;
            nearest = spheres[i].z + dz;
            red = shade * spheres[i].red;
            green = shade * spheres[i].green;
            blue = shade * spheres[i].blue;
        }
    }
    out[y * side + x] = make_uchar4((int)red, (int)green, (int)blue, 255);
}

HELD_OUT_CASE(ray_traced_spheres)
{
    const int side = 4096;
    Sphere scene[SPHERES];
    for (int i = 0; i < SPHERES; i++) {
        float u[7];
        for (int k = 0; k < 7; k++)
            u[k] = unit_float(random_bits(k + 1, i));
        scene[i] = {side * u[0], side * u[1], side * u[2], 40.0f + 260.0f * u[3], u[4], u[5], u[6]};
    }
    CUDA_CHECK(cudaMemcpyToSymbol(spheres, scene, sizeof(scene)));
    uchar4 *out = allocate<uchar4>(side * side);
    const dim3 block(16, 16), grid = grid_for(side, side, block);
    measure([=] { trace_spheres<<<grid, block>>>(out, side); });
}

static __global__ void step_life(unsigned char *next, const unsigned char *cells, int side)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= side || y >= side)
        return;
    int neighbours = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx != 0 || dy != 0)
                neighbours += cells[(y + dy + side) % side * side + (x + dx + side) % side];
    next[y * side + x] = neighbours == 3 || (neighbours == 2 && cells[y * side + x]);
}

HELD_OUT_CASE(game_of_life)
{
    const int side = 10000;
    const unsigned char *cells = random_integers<unsigned char>(side * side, 1, 2);
    unsigned char *next = allocate<unsigned char>(side * side);
    const dim3 block(32, 16), grid = grid_for(side, side, block);
    measure([=] { step_life<<<grid, block>>>(next, cells, side); });
}
