/**
 * @file
 * The product with the caller's matrix, in place in the tile.
 *
 * Each block of the transform is `order` rows by 2^n columns. Side by side, they are one wide matrix
 * X, and we want A * X. A warp takes 32 rows of the result by a *strip* of 64 columns, as 2 x 8 MMAs.
 * A *team* of warps has all rows of a strip, and overwrites it once all of them have read it.
 *
 * A lane gets columns 2t and 2t + 1 of rows g and g + 8 of each MMA, where g = lane / 4 and
 * t = lane % 4. So it has bits 3 to 5 of the column to itself, and runs their stages on the way.
 */
#ifndef FWT_ROWS_MATRIX_CUH
#define FWT_ROWS_MATRIX_CUH

#include "shared_tile.cuh"

enum { STRIP_BITS = 6, STRIP = 1 << STRIP_BITS, MMA_ROWS = 16, MMAS_DOWN = 2, MMAS_ACROSS = 8 };

/** The sums of one row of MMAs. */
typedef float strip_sums[MMAS_ACROSS * 4];

/** A warp's work. With `Wide`, a strip lies within one block, which makes its addresses simple. */
template <bool Wide> struct strip {
    const row_pass &p;
    unsigned first_row, first_column, columns; /**< The last is that of all X. */

    __device__ unsigned index(unsigned row, unsigned column) const
    {
        return (((column >> p.n) * p.order + row) << p.n) + (column & ((1 << p.n) - 1));
    }

    /** Of X[row][first_column + across]. A row or a column past the end repeats an earlier one. */
    template <unsigned (*ByteOf)(const row_pass &, unsigned) = byte_of>
    __device__ unsigned byte(unsigned row, unsigned across) const
    {
        row = min(row, p.order - 1);
        if (Wide && ByteOf == byte_of)
            return byte_of(p, index(row, first_column)) ^ (4 * across);
        return ByteOf(p, index(row, first_column + (Wide || first_column + across < columns ? across : 0)));
    }

    __device__ bool has_rows(int down) const
    {
        return down == 0 || first_row + down * MMA_ROWS < p.order;
    }
};

template <class T> static __device__ T entry(const row_pass &p, unsigned row, unsigned column)
{
    const unsigned i = p.is_transposed ? column * p.order + row : row * p.order + column;

    return row < p.order && column < p.order ? ((const T *)p.matrix)[i] : T(0.0f);
}

/** Two neighbours of 16 bits in a row of A, from an even column on. */
template <class T> static __device__ unsigned two_entries(const row_pass &p, bool are_words, unsigned row, unsigned column)
{
    if (are_words)
        return row < p.order && column < p.order ? ((const unsigned *)p.matrix)[(row * p.order + column) / 2] : 0;

    const T two[2] = {entry<T>(p, row, column), entry<T>(p, row, column + 1)};
    unsigned word;
    memcpy(&word, two, sizeof word);
    return word;
}

#define FWT_ADD_PRODUCT(shape, type, d, a, b0, b1)                                      \
    asm("mma.sync.aligned." shape ".row.col.f32." type "." type ".f32 {%0, %1, %2, %3}, " \
        "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                                  \
        : "+f"((d)[0]), "+f"((d)[1]), "+f"((d)[2]), "+f"((d)[3])                         \
        : "r"((a)[0]), "r"((a)[1]), "r"((a)[2]), "r"((a)[3]), "r"(b0), "r"(b1))

/** From a narrow tile. Every product is exact. */
template <class T, bool Wide> static __device__ void multiply_narrow(strip_sums *sums, const strip<Wide> &s)
{
    const unsigned lane = threadIdx.x % 32, g = lane / 4, t = lane % 4;
    const bool are_words = !s.p.is_transposed && s.p.order % 2 == 0 && (size_t)s.p.matrix % 4 == 0;

    for (unsigned k = 0; k < s.p.order; k += 16) {
        unsigned a[MMAS_DOWN][4];

#pragma unroll
        for (int i = 0; i < MMAS_DOWN * 4; i++)
            a[i / 4][i % 4] = two_entries<T>(s.p, are_words, s.first_row + i / 4 * MMA_ROWS + i % 2 * 8 + g, k + i / 2 % 2 * 8 + 2 * t);
#pragma unroll
        for (int across = 0; across < MMAS_ACROSS; across += 2) {
            // Each lane names a row of 8 columns, and gets back a part of four columns.
            const unsigned byte = s.template byte<narrow_byte_of>(k + lane % 16, (across + lane / 16) * ROW_PACK);
            unsigned b[4];

            asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                         : "=r"(b[0]), "=r"(b[1]), "=r"(b[2]), "=r"(b[3])
                         : "r"((unsigned)__cvta_generic_to_shared(row_tile_bytes) + byte)
                         : "memory");
#pragma unroll
            for (int i = 0; i < MMAS_DOWN * 2; i++) {
                float *d = &sums[i / 2][(across + i % 2) * 4];

                if (!s.has_rows(i / 2))
                    break;
                if constexpr (std::is_same_v<T, __half>)
                    FWT_ADD_PRODUCT("m16n8k16", "f16", d, a[i / 2], b[i % 2 * 2], b[i % 2 * 2 + 1]);
                else
                    FWT_ADD_PRODUCT("m16n8k16", "bf16", d, a[i / 2], b[i % 2 * 2], b[i % 2 * 2 + 1]);
            }
        }
    }
}

/** TF32 has 11 bits. The first part is rounded to them, so the two parts together have 23. */
static inline __device__ void split(float value, unsigned &high, unsigned &low)
{
    high = (__float_as_uint(value) + 0x1000) & 0xffffe000;
    low = __float_as_uint(value - __uint_as_float(high));
}

/** From a tile of floats, with both factors split in two as in day18/fwt/04. */
template <class T, bool Wide> static __device__ void multiply_in_tf32(strip_sums *sums, const strip<Wide> &s)
{
    const unsigned lane = threadIdx.x % 32, g = lane / 4, t = lane % 4;

    for (unsigned k = 0; k < s.p.order; k += 8) {
        unsigned a[MMAS_DOWN][4], a_low[MMAS_DOWN][4], any_low = 0;

#pragma unroll
        for (int i = 0; i < MMAS_DOWN * 4; i++) {
            split(entry<T>(s.p, s.first_row + i / 4 * MMA_ROWS + i % 2 * 8 + g, k + i / 2 % 2 * 4 + t), a[i / 4][i % 4], a_low[i / 4][i % 4]);
            any_low |= a_low[i / 4][i % 4];
        }

        const bool has_low_part = __any_sync(0xffffffff, any_low != 0); // A matrix of signs has none.
#pragma unroll
        for (int across = 0; across < MMAS_ACROSS; across++) {
            unsigned b[2], b_low[2];

#pragma unroll
            for (int i = 0; i < 2; i++)
                split(in_tile<float>(s.byte(k + 4 * i + t, across * ROW_PACK + g)), b[i], b_low[i]);
#pragma unroll
            for (int down = 0; down < MMAS_DOWN && s.has_rows(down); down++) {
                float *d = &sums[down][across * 4];

                if (has_low_part)
                    FWT_ADD_PRODUCT("m16n8k8", "tf32", d, a_low[down], b[0], b[1]);
                FWT_ADD_PRODUCT("m16n8k8", "tf32", d, a[down], b_low[0], b_low[1]);
                FWT_ADD_PRODUCT("m16n8k8", "tf32", d, a[down], b[0], b[1]);
            }
        }
    }
}

/** The same sums, for a card that has neither of those MMAs. */
template <class T, bool Wide> static __device__ void multiply_plainly(strip_sums *sums, const strip<Wide> &s)
{
    const unsigned lane = threadIdx.x % 32, g = lane / 4, t = lane % 4;

    for (unsigned k = 0; k < s.p.order; k++) {
        float a[MMAS_DOWN * 2];

#pragma unroll
        for (int i = 0; i < MMAS_DOWN * 2; i++)
            a[i] = entry<T>(s.p, s.first_row + 8 * i + g, k);
#pragma unroll
        for (int j = 0; j < MMAS_ACROSS * 2; j++) {
            const float x = in_tile<float>(s.byte(k, j / 2 * ROW_PACK + 2 * t + j % 2));

#pragma unroll
            for (int i = 0; i < MMAS_DOWN * 2; i++)
                sums[i / 2][j / 2 * 4 + i % 2 * 2 + j % 2] += a[i] * x;
        }
    }
}

template <bool Wide> static __device__ void put_sums(strip_sums *sums, const strip<Wide> &s, unsigned stages)
{
    const unsigned lane = threadIdx.x % 32, g = lane / 4, t = lane % 4;

#pragma unroll
    for (int down = 0; down < MMAS_DOWN && s.has_rows(down); down++) {
        stages_in_registers<held<MMAS_ACROSS * 4>>(sums[down], 2, 3, Wide ? 7 : stages >> 3);
#pragma unroll
        for (int i = 0; i < 2 * MMAS_ACROSS; i++) {
            const unsigned row = s.first_row + down * MMA_ROWS + i / MMAS_ACROSS * 8 + g;
            const unsigned across = i % MMAS_ACROSS * ROW_PACK + 2 * t;
            const float *two = &sums[down][i % MMAS_ACROSS * 4 + i / MMAS_ACROSS * 2];

            if (Wide && row < s.p.order)
                in_tile<float2>(s.byte(row, across)) = {two[0], two[1]};
#pragma unroll
            for (int j = 0; j < 2 && !Wide; j++)
                if (row < s.p.order && s.first_column + across + j < s.columns)
                    in_tile<float>(s.byte(row, across + j)) = two[j];
        }
    }
}

template <class T> static __device__ bool wants_narrow_tile(const row_pass &p)
{
    return ARCH >= 80 && sizeof(T) == 2 && p.matrix != NULL && p.n >= 3 && p.inner == 1;
}

template <class T, bool Wide>
static __device__ void multiply_strips(const row_pass &p, const row_tile &t, unsigned stages)
{
    const unsigned team_size = (p.order - 1) / MATRIX_ROWS_PER_WARP + 1, warp = threadIdx.x / 32;
    const unsigned teams = blockDim.x / 32 / team_size, team = warp / team_size, columns = t.size / p.order;

    for (unsigned first = 0; first < columns; first += teams * STRIP) {
        const strip<Wide> s = {p, (warp - team * team_size) * MATRIX_ROWS_PER_WARP, first + team * STRIP, columns};
        const bool has_work = s.first_column < columns;
        strip_sums sums[MMAS_DOWN] = {};

        if constexpr (ARCH < 80) {
            if (has_work)
                multiply_plainly<T>(sums, s);
        } else if (has_work && wants_narrow_tile<T>(p)) {
            if constexpr (sizeof(T) == 2)
                multiply_narrow<T>(sums, s);
        } else if (has_work) {
            multiply_in_tf32<T>(sums, s);
        }
        if (team_size > 1)
            __syncthreads();
        else
            __syncwarp();
        if (has_work)
            put_sums(sums, s, stages);
    }
}

/** Returns the stages that are left. */
template <class T> static __device__ unsigned multiply_by_matrix(const row_pass &p, const row_tile &t, unsigned stages)
{
    if (p.n >= STRIP_BITS)
        multiply_strips<T, true>(p, t, stages);
    else
        multiply_strips<T, false>(p, t, stages);
    __syncthreads();
    return stages & ~(STRIP - ROW_PACK);
}

#endif
