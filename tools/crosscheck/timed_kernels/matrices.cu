/**
 * @file
 * Transposes and products of dense row-major matrices, from the naive to the tiled.
 */
#include "arrays.cuh"

#include <cuda_fp16.h>
#include <mma.h>

enum { TILE = 32 };

static __global__ void transpose_naive(float *out, const float *in, int rows, int columns)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns)
        out[column * rows + row] = in[row * columns + column];
}

CASE(transpose_naive)
{
    const int rows = 6000, columns = 7001;
    const float *in = random_reals(rows * columns, 1);
    float *out = allocate<float>(rows * columns);
    const dim3 block(32, 8), grid = grid_for(columns, rows, block);
    measure([=] { transpose_naive<<<grid, block>>>(out, in, rows, columns); });
}

/** Without padding, a column of the tile lies in a single bank. `n` is a multiple of TILE. */
template <int padding> static __global__ void transpose_tiled(float *out, const float *in, int n)
{
    __shared__ float tile[TILE][TILE + padding];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int y = threadIdx.y; y < TILE; y += blockDim.y)
        tile[y][threadIdx.x] = in[(top + y) * n + left + threadIdx.x];
    __syncthreads();
    for (int y = threadIdx.y; y < TILE; y += blockDim.y)
        out[(left + y) * n + top + threadIdx.x] = tile[threadIdx.x][y];
}

template <int padding> static void measure_tiled_transpose(int n)
{
    const float *in = random_reals(n * n, 1);
    float *out = allocate<float>(n * n);
    measure(
        [=] { transpose_tiled<padding><<<dim3(n / TILE, n / TILE), dim3(TILE, 8)>>>(out, in, n); });
}

CASE(transpose_bank_conflicts)
{
    measure_tiled_transpose<0>(8192);
}

CASE(transpose_padded)
{
    measure_tiled_transpose<1>(8192);
}

static __global__ void matmul_naive(float *c, const float *a, const float *b, int n)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || column >= n)
        return;
    float sum = 0.0f;
    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

CASE(matmul_naive)
{
    const int n = 1500;
    const float *a = random_reals(n * n, 1), *b = random_reals(n * n, 2);
    float *c = allocate<float>(n * n);
    const dim3 block(16, 16), grid = grid_for(n, n, block);
    measure([=] { matmul_naive<<<grid, block>>>(c, a, b, n); });
}

static __global__ void matmul_tiled(float *c, const float *a, const float *b, int n)
{
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0.0f;
    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0.0f;
        b_tile[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0.0f;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}

CASE(matmul_tiled)
{
    const int n = 2000;
    const float *a = random_reals(n * n, 1), *b = random_reals(n * n, 2);
    float *c = allocate<float>(n * n);
    const dim3 block(TILE, TILE), grid = grid_for(n, n, block);
    measure([=] { matmul_tiled<<<grid, block>>>(c, a, b, n); });
}

enum { SIDE = 16, PATCH = 4, SPAN = SIDE * PATCH };

/** Each thread sums a patch, so that a shared load serves several products. SPAN divides `n`. */
static __global__ void matmul_patches(float *__restrict__ c, const float *__restrict__ a,
                                      const float *__restrict__ b, int n)
{
    __shared__ float a_tile[SPAN][SIDE], b_tile[SIDE][SPAN];
    int x = threadIdx.x, y = threadIdx.y;
    int left = blockIdx.x * SPAN, top = blockIdx.y * SPAN;
    float sums[PATCH][PATCH] = {};
    for (int start = 0; start < n; start += SIDE) {
        for (int i = 0; i < SPAN; i += SIDE) {
            a_tile[y + i][x] = a[(top + y + i) * n + start + x];
            b_tile[y][x + i] = b[(start + y) * n + left + x + i];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < SIDE; k++)
            for (int i = 0; i < PATCH; i++)
                for (int j = 0; j < PATCH; j++)
                    sums[i][j] += a_tile[y * PATCH + i][k] * b_tile[k][x * PATCH + j];
        __syncthreads();
    }
    for (int i = 0; i < PATCH; i++)
        for (int j = 0; j < PATCH; j++)
            c[(top + y * PATCH + i) * n + left + x * PATCH + j] = sums[i][j];
}

CASE(matmul_register_tiled)
{
    const int n = 3072;
    const float *a = random_reals(n * n, 1), *b = random_reals(n * n, 2);
    float *c = allocate<float>(n * n);
    measure([=] { matmul_patches<<<dim3(n / SPAN, n / SPAN), dim3(SIDE, SIDE)>>>(c, a, b, n); });
}

/** A warp makes 16 by 16 results straight from global memory. The grid must fit `n` exactly. */
static __global__ void matmul_wmma(float *c, const __half *a, const __half *b, int n)
{
    using namespace nvcuda::wmma;
    int left = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * 16;
    int top = (blockIdx.y * blockDim.y + threadIdx.y) * 16;
    fragment<matrix_a, 16, 16, 16, __half, row_major> a_part;
    fragment<matrix_b, 16, 16, 16, __half, row_major> b_part;
    fragment<accumulator, 16, 16, 16, float> sums;
    fill_fragment(sums, 0.0f);
    for (int k = 0; k < n; k += 16) {
        load_matrix_sync(a_part, a + top * n + k, n);
        load_matrix_sync(b_part, b + k * n + left, n);
        mma_sync(sums, a_part, b_part, sums);
    }
    store_matrix_sync(c + top * n + left, sums, n, mem_row_major);
}

CASE(matmul_wmma)
{
    const int n = 2048;
    const __half *a = random_reals<__half>(n * n, 1), *b = random_reals<__half>(n * n, 2);
    float *c = allocate<float>(n * n);
    measure([=] { matmul_wmma<<<dim3(n / 64, n / 64), dim3(128, 4)>>>(c, a, b, n); });
}

/** `lanes` threads share a row. It is 1 or 32, so that whole warps reach the shuffles. */
template <int lanes>
static __global__ void matvec(float *y, const float *matrix, const float *x, int rows, int columns)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    int row = thread / lanes, lane = thread % lanes;
    if (row >= rows)
        return;
    float sum = 0.0f;
    for (int j = lane; j < columns; j += lanes)
        sum += matrix[(size_t)row * columns + j] * x[j];
    for (int distance = lanes / 2; distance > 0; distance /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (lane == 0)
        y[row] = sum;
}

template <int lanes> static void measure_matvec(int rows, int columns)
{
    const float *matrix = random_reals(rows * columns, 1), *x = random_reals(columns, 2);
    float *y = allocate<float>(rows);
    measure([=] {
        matvec<lanes><<<blocks_for(rows * lanes, 128), 128>>>(y, matrix, x, rows, columns);
    });
}

CASE(matvec_thread_per_row)
{
    measure_matvec<1>(16384, 4096);
}

CASE(matvec_warp_per_row)
{
    measure_matvec<32>(11008, 4096);
}
