// What moves matrices and tiles: `wmma`, `cp.async`, `ldmatrix` and `stmatrix`, and `mbarrier`.
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>
#include <mma.h>

#include "probe.cuh"

using namespace nvcuda::wmma;

/** Each warp has a place of its own for its result. */
template <int M, int N, int K, class Kind, class Layout, class In, class Sum>
static __device__ void multiply(const In *in, int in_pitch, Sum *out, int out_pitch)
{
    const layout_t layout = std::is_same<Layout, row_major>::value ? mem_row_major : mem_col_major;
    fragment<matrix_a, M, N, K, Kind, Layout> a;
    fragment<matrix_b, M, N, K, Kind, Layout> b;
    fragment<accumulator, M, N, K, Sum> sum;

    fill_fragment(sum, 0);
    load_matrix_sync(a, in, in_pitch);
    load_matrix_sync(b, in + 32, in_pitch);
    mma_sync(sum, a, b, sum);
    store_matrix_sync(out, sum, out_pitch, layout);
}

#define GLOBAL_PRODUCT(name, M, N, K, Kind, Layout, In, Sum)                          \
    PROBE(name)                                                                       \
    {                                                                                 \
        multiply<M, N, K, Kind, Layout>((const In *)in, 64 * one,                     \
                                        (Sum *)out + GLOBAL_T / 32 * 2048, 64 * one); \
    }

GLOBAL_PRODUCT(wmma_by_rows, 16, 16, 16, half, row_major, half, float)
GLOBAL_PRODUCT(wmma_by_columns, 16, 16, 16, half, col_major, half, float)
GLOBAL_PRODUCT(wmma_half_sums, 16, 16, 16, half, col_major, half, half)
GLOBAL_PRODUCT(wmma_tall, 32, 8, 16, half, row_major, half, float)
GLOBAL_PRODUCT(wmma_flat, 8, 32, 16, half, row_major, half, float)
GLOBAL_PRODUCT(wmma_bytes, 16, 16, 16, signed char, row_major, signed char, int)
#if __CUDA_ARCH_LIST__ >= 800
GLOBAL_PRODUCT(wmma_tf32, 16, 16, 8, precision::tf32, row_major, float, float)
#endif

template <int PITCH> static __device__ void multiply_in_shared(const float *in, float *out, int one)
{
    __shared__ __align__(32) float operands[1024], sums[THREADS / 32][16 * 24];

    for (int i = T; i < 1024; i += THREADS)
        operands[i] = in[i];
    __syncthreads();
    multiply<16, 16, 16, half, row_major>((const half *)operands, PITCH * one, sums[T / 32],
                                          (PITCH == 64 ? 16 : 24) * one);
    __syncthreads();
    out[GLOBAL_T] = sums[T / 32][T % 16];
}

PROBE(wmma_in_shared)
{
    multiply_in_shared<64>(in, out, one);
}

PROBE(wmma_in_padded_shared)
{
    multiply_in_shared<72>(in, out, one);
}

template <int WORDS>
static __device__ void copy_async(const float *in, float *out, int from, int to)
{
    __shared__ __align__(16) float values[8 * THREADS];

    __pipeline_memcpy_async(&values[to * WORDS * T], &in[from * WORDS * T], WORDS * sizeof(float));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    out[GLOBAL_T] = values[0];
}

PROBE(async_words)
{
    copy_async<1>(in, out, one, one);
}

PROBE(async_pairs)
{
    copy_async<2>(in, out, one, one);
}

PROBE(async_quads)
{
    copy_async<4>(in, out, one, one);
}

PROBE(async_words_from_a_stride)
{
    copy_async<1>(in, out, 8 * one, one);
}

PROBE(async_words_to_a_stride)
{
    copy_async<1>(in, out, one, 8 * one);
}

PROBE(async_quads_to_a_stride)
{
    copy_async<4>(in, out, one, 2 * one);
}

/** Rows of 16-byte pieces, as a GEMM stages its tiles. `place` maps a row and a piece to its slot.
 */
template <int PIECES, class Place>
static __device__ void stage_tile(const float *in, float *out, int pitch, Place place)
{
    __shared__ float4 tile[2 * THREADS];
    const int row = T / PIECES, piece = T % PIECES;

    __pipeline_memcpy_async(&tile[place(row, piece)], &in[row * pitch + 4 * piece], sizeof(float4));
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    out[GLOBAL_T] = tile[0].x;
}

PROBE(async_rows)
{
    stage_tile<8>(in, out, 256 * one, [](int row, int piece) { return 8 * row + piece; });
}

PROBE(async_short_rows)
{
    stage_tile<2>(in, out, 256 * one, [](int row, int piece) { return 2 * row + piece; });
}

PROBE(async_padded_rows)
{
    stage_tile<8>(in, out, 256 * one, [](int row, int piece) { return 9 * row + piece; });
}

PROBE(async_swizzled_rows)
{
    stage_tile<8>(in, out, 256 * one,
                  [](int row, int piece) { return 8 * row + (piece ^ row % 8); });
}

/** Lane l gives the address of row l, and the rows are `pitch` floats apart. */
static __device__ void load_matrices(const float *in, float *out, int pitch)
{
    SHARED_FLOATS(values, 2048);
    unsigned words[4];

    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                 : "r"((unsigned)__cvta_generic_to_shared(&values[T % 32 * pitch]))
                 : "memory");
    out[GLOBAL_T] = words[0] ^ words[1] ^ words[2] ^ words[3];
}

PROBE(ldmatrix_in_one_bank)
{
    load_matrices(in, out, 32 * one);
}

PROBE(ldmatrix_padded)
{
    load_matrices(in, out, 36 * one);
}

#if __CUDA_ARCH_LIST__ >= 900
PROBE(stmatrix_two_to_a_bank)
{
    __shared__ __align__(16) float values[THREADS / 32][128];

    asm volatile("stmatrix.sync.aligned.m8n8.x2.shared.b16 [%0], {%1, %2};" ::"r"(
                     (unsigned)__cvta_generic_to_shared(&values[T / 32][T % 16 * 8 * one])),
                 "r"(T), "r"((int)in[T])
                 : "memory");
    __syncthreads();
    out[GLOBAL_T] = values[0][0];
}

PROBE(barrier_in_shared_memory)
{
    __shared__ __mbarrier_t barrier;

    if (T == 0)
        __mbarrier_init(&barrier, THREADS);
    __syncthreads();

    const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    while (!__mbarrier_test_wait(&barrier, token)) {
    }
    out[GLOBAL_T] = in[T];
}
#endif
