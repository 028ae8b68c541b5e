/**
 * @file
 * Linear algebra, transforms and simulations, in floats and in doubles.
 */
#include "arrays.cuh"

enum { TILE = 32 };

/** Both tiles are loaded by rows, so the product reads one of them down its columns. */
static __global__ void gram_matrix(double *out, const double *in, int rows, int width)
{
    __shared__ double left[TILE][TILE], right[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    double sum = 0.0;
    for (int start = 0; start < width; start += TILE) {
        left[ty][tx] = in[(blockIdx.y * TILE + ty) * width + start + tx];
        right[ty][tx] = in[(blockIdx.x * TILE + ty) * width + start + tx];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += left[ty][k] * right[tx][k];
        __syncthreads();
    }
    out[(blockIdx.y * TILE + ty) * rows + blockIdx.x * TILE + tx] = sum;
}

HELD_OUT_CASE(gram_matrix_bank_conflicts)
{
    const int rows = 1536, width = 768;
    const double *in = random_reals<double>(rows * width, 1);
    double *out = allocate<double>(rows * rows);
    const dim3 block(TILE, TILE), grid = grid_for(rows, rows, block);
    measure([=] { gram_matrix<<<grid, block>>>(out, in, rows, width); });
}

static __global__ void multiply_4x4(float *c, const float *a, const float *b, int count)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            float sum = 0.0f;
            for (int k = 0; k < 4; k++)
                sum += a[16 * i + 4 * row + k] * b[16 * i + 4 * k + column];
            c[16 * i + 4 * row + column] = sum;
        }
    }
}

HELD_OUT_CASE(small_matmul_thread_per_matrix)
{
    const int count = 2000000;
    const float *a = random_reals(16 * count, 1), *b = random_reals(16 * count, 2);
    float *c = allocate<float>(16 * count);
    measure([=] { multiply_4x4<<<blocks_for(count, 128), 128>>>(c, a, b, count); });
}

/** The pivot's row and column are only read, so the update can be made in place. */
static __global__ void eliminate(double *matrix, int n, int pivot)
{
    int column = pivot + 1 + blockIdx.x * blockDim.x + threadIdx.x;
    int row = pivot + 1 + blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || column >= n)
        return;
    double factor = matrix[row * n + pivot] / matrix[pivot * n + pivot];
    matrix[row * n + column] -= factor * matrix[pivot * n + column];
}

HELD_OUT_CASE(gaussian_elimination_step)
{
    const int n = 6000, pivot = 500, rest = n - pivot - 1;
    double *matrix = random_reals<double>(n * n, 1, 1.0f, 2.0f);
    const dim3 block(16, 16), grid = grid_for(rest, rest, block);
    measure([=] { eliminate<<<grid, block>>>(matrix, n, pivot); });
}

/** Thomas's algorithm. The systems are interleaved, so that the accesses coalesce. */
static __global__ void solve_tridiagonal(double *x, double *ratios, const double *lower,
                                         const double *diagonal, const double *upper,
                                         const double *right, int systems, int length)
{
    int system = blockIdx.x * blockDim.x + threadIdx.x;
    if (system >= systems)
        return;
    double ratio = 0.0, value = 0.0;
    for (int row = 0; row < length; row++) {
        int i = row * systems + system;
        double pivot = diagonal[i] - lower[i] * ratio;
        ratio = upper[i] / pivot;
        value = (right[i] - lower[i] * value) / pivot;
        ratios[i] = ratio;
        x[i] = value;
    }
    for (int row = length - 2; row >= 0; row--) {
        int i = row * systems + system;
        value = x[i] - ratios[i] * value;
        x[i] = value;
    }
}

HELD_OUT_CASE(tridiagonal_systems)
{
    const int systems = 16384, length = 512, n = systems * length;
    const double *lower = random_reals<double>(n, 1), *upper = random_reals<double>(n, 2);
    const double *diagonal = random_reals<double>(n, 3, 3.0f, 4.0f);
    const double *right = random_reals<double>(n, 4);
    double *x = allocate<double>(n), *ratios = allocate<double>(n);
    measure([=] {
        solve_tridiagonal<<<blocks_for(systems, 256), 256>>>(x, ratios, lower, diagonal, upper,
                                                             right, systems, length);
    });
}

enum { FFT_BITS = 10, FFT_POINTS = 1 << FFT_BITS };

static __global__ void fft_radix_2(float2 *out, const float2 *in)
{
    __shared__ float2 points[FFT_POINTS];
    int t = threadIdx.x, first = blockIdx.x * FFT_POINTS;
    for (int i = t; i < FFT_POINTS; i += blockDim.x)
        points[__brev(i) >> (32 - FFT_BITS)] = in[first + i];
    __syncthreads();
    for (int span = 1; span < FFT_POINTS; span *= 2) {
        int k = t & (span - 1), i = 2 * (t - k) + k;
        float sine, cosine;
        __sincosf(-3.14159265f * k / span, &sine, &cosine);
        float2 even = points[i], odd = points[i + span];
        float2 turned = make_float2(cosine * odd.x - sine * odd.y, sine * odd.x + cosine * odd.y);
        points[i] = make_float2(even.x + turned.x, even.y + turned.y);
        points[i + span] = make_float2(even.x - turned.x, even.y - turned.y);
        __syncthreads();
    }
    for (int i = t; i < FFT_POINTS; i += blockDim.x)
        out[first + i] = points[i];
}

HELD_OUT_CASE(fft_in_shared)
{
    const int signals = 20000;
    const float2 *in = (const float2 *)random_reals(2 * signals * FFT_POINTS, 1);
    float2 *out = allocate<float2>(signals * FFT_POINTS);
    measure([=] { fft_radix_2<<<signals, FFT_POINTS / 2>>>(out, in); });
}

enum { DIRECTIONS = 9 };

static __global__ void stream_and_collide(float *__restrict__ out, const float *__restrict__ in,
                                          int width, int height, float relaxation)
{
    const int step_x[DIRECTIONS] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
    const int step_y[DIRECTIONS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    if (x >= width)
        return;
    float populations[DIRECTIONS], density = 0.0f, u = 0.0f, v = 0.0f;
#pragma unroll
    for (int d = 0; d < DIRECTIONS; d++) {
        int from_x = (x - step_x[d] + width) % width, from_y = (y - step_y[d] + height) % height;
        populations[d] = in[(d * height + from_y) * width + from_x];
        density += populations[d];
        u += step_x[d] * populations[d];
        v += step_y[d] * populations[d];
    }
    u /= density;
    v /= density;
#pragma unroll
    for (int d = 0; d < DIRECTIONS; d++) {
        float weight = d == 0 ? 4.0f / 9 : d < 5 ? 1.0f / 9 : 1.0f / 36;
        float along = step_x[d] * u + step_y[d] * v;
        float settled = weight * density *
                        (1.0f + 3.0f * along + 4.5f * along * along - 1.5f * (u * u + v * v));
        out[(d * height + y) * width + x] =
            populations[d] + relaxation * (settled - populations[d]);
    }
}

HELD_OUT_CASE(lattice_boltzmann_2d)
{
    const int width = 4000, height = 2000, n = DIRECTIONS * width * height;
    const float *in = random_reals(n, 1, 0.05f, 0.15f);
    float *out = allocate<float>(n);
    const dim3 grid(blocks_for(width, 128), height);
    measure([=] { stream_and_collide<<<grid, 128>>>(out, in, width, height, 1.2f); });
}

/** A thread marches along z, so that it can keep the values on that axis in registers. */
static __global__ void step_wave(float *next, const float *now, const float *before, int n,
                                 float courant_squared)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || x >= n - 1 || y < 1 || y >= n - 1)
        return;
    int plane = n * n, i = plane + y * n + x;
    float behind = now[i - plane], here = now[i];
    for (int z = 1; z < n - 1; z++, i += plane) {
        float ahead = now[i + plane];
        float around = now[i - 1] + now[i + 1] + now[i - n] + now[i + n] + behind + ahead;
        next[i] = 2.0f * here - before[i] + courant_squared * (around - 6.0f * here);
        behind = here;
        here = ahead;
    }
}

HELD_OUT_CASE(wave_3d_marching)
{
    const int n = 384;
    const float *now = random_reals(n * n * n, 1), *before = random_reals(n * n * n, 2);
    float *next = allocate<float>(n * n * n);
    const dim3 block(32, 8), grid = grid_for(n, n, block);
    measure([=] { step_wave<<<grid, block>>>(next, now, before, n, 0.2f); });
}

static __global__ void swing_pendulums(double *final_angles, const double *first_angles, int n,
                                       int steps, double dt)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    double angle = first_angles[i], speed = 0.0;
    for (int step = 0; step < steps; step++) {
        double middle_angle = angle + 0.5 * dt * speed;
        double middle_speed = speed - 0.5 * dt * (9.81 * sin(angle) + 0.1 * speed);
        angle += dt * middle_speed;
        speed -= dt * (9.81 * sin(middle_angle) + 0.1 * middle_speed);
    }
    final_angles[i] = angle;
}

HELD_OUT_CASE(pendulums_double)
{
    const int n = 500000;
    const double *first = random_reals<double>(n, 1, -3.0f, 3.0f);
    double *last = allocate<double>(n);
    measure([=] { swing_pendulums<<<blocks_for(n, 256), 256>>>(last, first, n, 500, 0.01); });
}

/** The literals lack an f, so most of the arithmetic is done in doubles. */
static __global__ void haversine(float *distances, const float2 *places, float2 home, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float2 place = places[i];
    float north = sin(0.5 * (place.x - home.x)), east = sin(0.5 * (place.y - home.y));
    float chord = north * north + cos(home.x) * cos(place.x) * east * east;
    distances[i] = 2.0 * 6371.0 * asin(sqrt(fmin(1.0, (double)chord)));
}

HELD_OUT_CASE(haversine_with_double_literals)
{
    const int n = 30000000;
    const float2 *places = (const float2 *)random_reals(2 * n, 1, -1.5f, 1.5f);
    const float2 home = make_float2(0.9f, 0.1f);
    float *distances = allocate<float>(n);
    measure([=] { haversine<<<blocks_for(n, 256), 256>>>(distances, places, home, n); });
}
