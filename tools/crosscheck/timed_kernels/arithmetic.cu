/**
 * @file
 * Kernels that compute much for each byte: in float, double and integers, in step and divergent.
 */
#include "arrays.cuh"

enum { BLOCK = 256 };

/** A body's `w` is its mass. `n` is a multiple of BLOCK. */
static __global__ void attract(float3 *accelerations, const float4 *bodies, int n)
{
    __shared__ float4 tile[BLOCK];
    int i = blockIdx.x * BLOCK + threadIdx.x;
    float4 self = bodies[i];
    float3 sum = make_float3(0.0f, 0.0f, 0.0f);
    for (int start = 0; start < n; start += BLOCK) {
        tile[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < BLOCK; j++) {
            float dx = tile[j].x - self.x, dy = tile[j].y - self.y, dz = tile[j].z - self.z;
            float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 1e-4f);
            float pull = tile[j].w * inverse * inverse * inverse;
            sum.x += pull * dx;
            sum.y += pull * dy;
            sum.z += pull * dz;
        }
        __syncthreads();
    }
    accelerations[i] = sum;
}

CASE(n_body)
{
    const int n = 49152;
    const float4 *bodies = (const float4 *)random_reals(4 * n, 1, 0.0f, 1.0f);
    float3 *accelerations = allocate<float3>(n);
    measure([=] { attract<<<n / BLOCK, BLOCK>>>(accelerations, bodies, n); });
}

static __global__ void mandelbrot(int *counts, int width, int height, int limit)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column >= width || row >= height)
        return;
    float cx = -2.2f + 3.2f * column / width, cy = -1.2f + 2.4f * row / height;
    float x = 0.0f, y = 0.0f;
    int count = 0;
    while (count < limit && x * x + y * y < 4.0f) {
        float next_x = x * x - y * y + cx;
        y = 2.0f * x * y + cy;
        x = next_x;
        count++;
    }
    counts[row * width + column] = count;
}

CASE(mandelbrot)
{
    const int width = 4096, height = 3072;
    int *counts = allocate<int>(width * height);
    const dim3 block(16, 16), grid = grid_for(width, height, block);
    measure([=] { mandelbrot<<<grid, block>>>(counts, width, height, 500); });
}

static __device__ float normal_cdf(float x)
{
    return 0.5f * (1.0f + erff(0.70710678f * x));
}

static __global__ void black_scholes(float *call, float *put, const float *spot,
                                     const float *strike, const float *years, float rate,
                                     float volatility, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float s = spot[i], k = strike[i], t = years[i];
    float spread = volatility * sqrtf(t), discounted = k * expf(-rate * t);
    float d = (logf(s / k) + (rate + 0.5f * volatility * volatility) * t) / spread;
    float price = s * normal_cdf(d) - discounted * normal_cdf(d - spread);
    call[i] = price;
    put[i] = price - s + discounted;
}

CASE(black_scholes)
{
    const int n = 20000000;
    const float *spot = random_reals(n, 1, 20.0f, 80.0f),
                *strike = random_reals(n, 2, 10.0f, 100.0f);
    const float *years = random_reals(n, 3, 0.25f, 5.0f);
    float *call = allocate<float>(n), *put = allocate<float>(n);
    measure([=] {
        black_scholes<<<blocks_for(n, 128), 128>>>(call, put, spot, strike, years, 0.03f, 0.3f, n);
    });
}

static __device__ float next_uniform(unsigned *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return unit_float(*state);
}

static __global__ void price_asian_option(float *payoffs, float drift, float volatility, int steps,
                                          int n)
{
    int path = blockIdx.x * blockDim.x + threadIdx.x;
    if (path >= n)
        return;
    unsigned state = random_bits(1, path) | 1; // A xorshift generator never leaves zero.
    float price = 100.0f, sum = 0.0f;
    for (int t = 0; t < steps; t++) {
        float radius = sqrtf(-2.0f * logf(1.0f - next_uniform(&state)));
        float normal = radius * __cosf(6.2831853f * next_uniform(&state));
        price *= __expf(drift + volatility * normal);
        sum += price;
    }
    payoffs[path] = fmaxf(sum / steps - 100.0f, 0.0f);
}

CASE(monte_carlo_paths)
{
    const int n = 1000000;
    float *payoffs = allocate<float>(n);
    measure([=] {
        price_asian_option<<<blocks_for(n, BLOCK), BLOCK>>>(payoffs, 1e-4f, 0.015f, 252, n);
    });
}

/** Each round is the finaliser of SplitMix64, whose wide products take several instructions. */
static __global__ void stretch_keys(unsigned long long *out, const unsigned *keys, int rounds,
                                    size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned long long hash = keys[i];
    for (int r = 0; r < rounds; r++) {
        hash += 0x9e3779b97f4a7c15ull;
        hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9ull;
        hash = (hash ^ (hash >> 27)) * 0x94d049bb133111ebull;
        hash ^= hash >> 31;
    }
    out[i] = hash;
}

CASE(hash_64_bit)
{
    const size_t n = 1 << 23;
    const unsigned *keys = random_integers<unsigned>(n, 1, 1u << 31);
    unsigned long long *out = allocate<unsigned long long>(n);
    measure([=] { stretch_keys<<<blocks_for(n, BLOCK), BLOCK>>>(out, keys, 100, n); });
}

static __global__ void euclid(int *divisors, const int *first, const int *second, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int a = first[i], b = second[i];
    while (b != 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    divisors[i] = a;
}

CASE(gcd_by_division)
{
    const int n = 1 << 24;
    const int *first = random_integers(n, 1, 1000000000),
              *second = random_integers(n, 2, 1000000000);
    int *divisors = allocate<int>(n);
    measure([=] { euclid<<<blocks_for(n, BLOCK), BLOCK>>>(divisors, first, second, n); });
}

static __global__ void integrate_pi(double *sums, int intervals)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    double width = 1.0 / intervals, sum = 0.0;
    for (int i = thread; i < intervals; i += gridDim.x * blockDim.x) {
        double x = (i + 0.5) * width;
        sum += 4.0 / (1.0 + x * x);
    }
    sums[thread] = sum * width;
}

CASE(integrate_double)
{
    const int blocks = 2000;
    double *sums = allocate<double>(blocks * BLOCK);
    measure([=] { integrate_pi<<<blocks, BLOCK>>>(sums, 500000000); });
}

/** The kinds are not sorted, so nearly every warp runs all four loops. */
static __global__ void iterate_by_kind(float *out, const float *in, const int *kinds, int steps,
                                       int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float x = in[i];
    switch (kinds[i]) {
    case 0:
        for (int t = 0; t < steps; t++)
            x = 3.7f * x * (1.0f - x);
        break;
    case 1:
        for (int t = 0; t < steps; t++)
            x = cosf(x);
        break;
    case 2:
        for (int t = 0; t < steps; t++)
            x = sqrtf(x + 2.0f);
        break;
    default:
        for (int t = 0; t < steps; t++)
            x = expf(-x);
    }
    out[i] = x;
}

CASE(divergent_switch)
{
    const int n = 5000000;
    const float *in = random_reals(n, 1, 0.1f, 0.9f);
    const int *kinds = random_integers(n, 2, 4);
    float *out = allocate<float>(n);
    measure([=] { iterate_by_kind<<<blocks_for(n, BLOCK), BLOCK>>>(out, in, kinds, 50, n); });
}

static __global__ void assign_clusters(int *labels, const float *points, const float *centres,
                                       int n, int clusters, int dimensions)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float least = 1e30f;
    int nearest = 0;
    for (int c = 0; c < clusters; c++) {
        float distance = 0.0f;
        for (int d = 0; d < dimensions; d++) {
            float difference = points[i * dimensions + d] - centres[c * dimensions + d];
            distance += difference * difference;
        }
        if (distance < least) {
            least = distance;
            nearest = c;
        }
    }
    labels[i] = nearest;
}

CASE(k_means_assign)
{
    const int n = 1000000, clusters = 50, dimensions = 12;
    const float *points = random_reals(n * dimensions, 1);
    const float *centres = random_reals(clusters * dimensions, 2);
    int *labels = allocate<int>(n);
    measure([=] {
        assign_clusters<<<blocks_for(n, BLOCK), BLOCK>>>(labels, points, centres, n, clusters,
                                                         dimensions);
    });
}
