/**
 * @file
 * Multiplies a tile in shared memory, in place, by the `order` x `order` matrix A of the request.
 *
 * View each transform block as a matrix of `order` rows (its parts) by 2^n columns. Side by side,
 * the tile's transform blocks form one wide matrix X, and we want A * X. A *strip* is 64 columns of
 * X. A warp computes 32 rows of a strip, as 2 x 8 MMA results of 16 x 8 each. A *team* is the warps
 * that together compute all rows of a strip. They overwrite the strip once all of them have read
 * it.
 *
 * Of each MMA result, a lane gets columns 2t and 2t + 1 of rows g and g + 8, where g = lane / 4 and
 * t = lane % 4. So elements whose columns differ only in bits 3 to 5 are in the same lane, which
 * runs the butterfly stages of these bits before it stores the product.
 */
#ifndef FWT_ROWS_MATRIX_CUH
#define FWT_ROWS_MATRIX_CUH

#include "shared_tile.cuh"

enum { STRIP = 1 << STRIP_BITS, MMA_ROWS = 16, MMAS_ACROSS = 8 };

/**
 * A warp's share of a strip of the product: `MmasDown` x 8 MMA results. `Wide` promises that the
 * strip lies within one transform block and that the order is a multiple of 4, which simplifies the
 * addressing.
 */
template <bool Wide, int MmasDown> struct strip {
    static constexpr bool IS_WIDE = Wide;
    static constexpr int MMAS_DOWN = MmasDown;

    const row_pass &p;
    unsigned first_row, first_column, columns; /**< `columns` is the width of all of X. */
    float sums[MmasDown][MMAS_ACROSS * 4];

    /**
     * The tile index of X[row][first_column + across]. A row or a column past the end of X is
     * replaced by one inside it, so the index is always safe to read.
     */
    __device__ unsigned index(unsigned row, unsigned across) const
    {
        const unsigned column =
            first_column + (Wide || first_column + across < columns ? across : 0);

        return (((column >> p.n) * p.order + min(row, p.order - 1)) << p.n) +
               (column & ((1 << p.n) - 1));
    }

    /**
     * The byte offset of X[row][first_column + across + 8 * packs] in a tile of floats. `packs` is
     * known at compile time, so with `Wide` it costs only an XOR.
     */
    __device__ unsigned byte(unsigned row, unsigned across, int packs) const
    {
        return Wide ? byte_of(p, index(row, across)) ^ (packs * ROW_PACK * 4)
                    : byte_of(p, index(row, across + packs * ROW_PACK));
    }

    /** Like byte(), but for a narrow (16-bit) tile, which only a `Wide` strip has. */
    __device__ unsigned narrow_byte(unsigned row, unsigned across, int packs) const
    {
        return narrow_byte_of(p, index(row, across)) ^ (packs / 4 * 128 + packs * 16);
    }

    /** A lane holds 2 * MmasDown rows of the product. Returns the row with this `number`. */
    __device__ unsigned my_row(int number) const
    {
        return first_row + 8 * number + threadIdx.x % 32 / 4;
    }

    /**
     * For each of a lane's rows i, loads 8 bytes of that row of A, from `column` on, into
     * `words[i]`. Entries past A's last column are zeros. A row past A's end repeats the last row,
     * and put_sums() drops its results. `IsAligned` promises that `column` is at a multiple of 8
     * bytes.
     */
    template <class T, bool IsAligned = true>
    __device__ void load_entries(uint2 *words, unsigned column) const
    {
        constexpr unsigned COUNT = 8 / sizeof(T);
        const T *a = (const T *)p.matrix;

        if (Wide && IsAligned && !p.is_transposed) {
            // Always loading, and masking the result, takes fewer instructions than a branch.
            const T *in_first_row = a + min(column, p.order - COUNT);
            const unsigned kept = column < p.order ? 0xffffffff : 0;

#pragma unroll
            for (int i = 0; i < 2 * MmasDown; i++) {
                const uint2 loaded =
                    *(const uint2 *)&in_first_row[min(my_row(i), p.order - 1) * p.order];

                words[i] = {loaded.x & kept, loaded.y & kept};
            }
            return;
        }
#pragma unroll
        for (int i = 0; i < 2 * MmasDown; i++) {
            const unsigned row = min(my_row(i), p.order - 1);
            T some[COUNT];

#pragma unroll
            for (unsigned j = 0; j < COUNT; j++)
                some[j] = column + j >= p.order ? T(0.0f)
                                                : a[p.is_transposed ? (column + j) * p.order + row
                                                                    : row * p.order + column + j];
            memcpy(&words[i], some, sizeof some);
        }
    }
};

#define FWT_ADD_PRODUCT(shape, type, d, a, b0, b1)                                        \
    asm("mma.sync.aligned." shape ".row.col.f32." type "." type ".f32 {%0, %1, %2, %3}, " \
        "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                                   \
        : "+f"((d)[0]), "+f"((d)[1]), "+f"((d)[2]), "+f"((d)[3])                          \
        : "r"((a)[0]), "r"((a)[1]), "r"((a)[2]), "r"((a)[3]), "r"(b0), "r"(b1))

/**
 * Computes a warp's share of A * X from a narrow tile, with 16-bit MMAs, whose products are exact.
 *
 * The MMA expects columns 2t, 2t + 1, 2t + 8 and 2t + 9 of A from a lane. The lane loads columns 4t
 * to 4t + 3 instead, which takes one access. The rows of X are permuted in the same way, so only
 * the order of the terms in each sum changes.
 */
template <class T, class Strip> static __device__ void multiply_narrow(Strip &s)
{
    const unsigned lane = threadIdx.x % 32,
                   ldmatrix_row = lane % 8 / 2 * 4 + lane / 8 % 2 * 2 + lane % 2;
    const unsigned tile = __cvta_generic_to_shared(row_tile_bytes);

#pragma unroll 1
    for (unsigned k = 0; k < s.p.order; k += 16) {
        uint2 words[2 * Strip::MMAS_DOWN];
        unsigned a[Strip::MMAS_DOWN][4];

        s.template load_entries<T>(words, k + 4 * (lane % 4));
#pragma unroll
        for (int i = 0; i < 2 * Strip::MMAS_DOWN; i++)
            a[i / 2][i % 2] = words[i].x, a[i / 2][i % 2 + 2] = words[i].y;
#pragma unroll
        for (int across = 0; across < MMAS_ACROSS; across += 2) {
            unsigned b[4];

            // Each lane supplies the address of one pack, and gets its B fragments for two MMAs.
            asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                         : "=r"(b[0]), "=r"(b[1]), "=r"(b[2]), "=r"(b[3])
                         : "r"(tile + s.narrow_byte(k + ldmatrix_row, lane / 16 * ROW_PACK, across))
                         : "memory");
#pragma unroll
            for (int i = 0; i < Strip::MMAS_DOWN * 2; i++) {
                float *d = &s.sums[i / 2][(across + i % 2) * 4];

                if constexpr (std::is_same_v<T, __half>)
                    FWT_ADD_PRODUCT("m16n8k16", "f16", d, a[i / 2], b[i % 2 * 2], b[i % 2 * 2 + 1]);
                else
                    FWT_ADD_PRODUCT("m16n8k16", "bf16", d, a[i / 2], b[i % 2 * 2],
                                    b[i % 2 * 2 + 1]);
            }
        }
    }
}

/**
 * Splits a float into two TF32 operands, with `value` = high + low. TF32 has 11 significant bits.
 * `high` is rounded to the nearest, so the sign of `low` is worth one more bit: 23 in all.
 */
static inline __device__ void split(float value, unsigned &high, unsigned &low)
{
    high = (__float_as_uint(value) + 0x1000) & 0xffffe000;
    low = __float_as_uint(value - __uint_as_float(high));
}

/**
 * An MMA truncates its sum where a float addition would round it, so its errors all have the same
 * direction and pile up. For a matrix of a larger order than this, multiply_in_tf32() therefore
 * sums only 8 terms at a time in MMAs, and adds these partial sums with float additions.
 */
constexpr unsigned MAX_ORDER_SUMMED_IN_MMA = 48;

/**
 * Computes a warp's share of A * X from a tile of floats, with TF32 MMAs. Both A and X are split
 * into a high and a low term by split(), as in day18/fwt/04.
 */
template <class T, class Strip> static __device__ void multiply_in_tf32(Strip &s)
{
    const unsigned lane = threadIdx.x % 32;

#pragma unroll 1
    for (unsigned k = 2 * (lane % 4); k - 2 * (lane % 4) < s.p.order; k += 8) {
        uint2 words[2 * Strip::MMAS_DOWN];
        unsigned a[Strip::MMAS_DOWN][4], a_low[Strip::MMAS_DOWN][4], any_low = 0;
        const auto add_products = [&](bool adds_outside, bool with_low_part) {
#pragma unroll
            for (int across = 0; across < MMAS_ACROSS; across++) {
                unsigned b[2], b_low[2];

#pragma unroll
                for (int i = 0; i < 2; i++)
                    split(in_tile<float>(s.byte(k + i, lane / 4, across)), b[i], b_low[i]);
#pragma unroll
                for (int down = 0; down < Strip::MMAS_DOWN; down++) {
                    float *sums = &s.sums[down][across * 4], fresh[4] = {};
                    float *d = adds_outside ? fresh : sums;

                    FWT_ADD_PRODUCT("m16n8k8", "tf32", d, a[down], b_low[0], b_low[1]);
                    if (with_low_part)
                        FWT_ADD_PRODUCT("m16n8k8", "tf32", d, a_low[down], b[0], b[1]);
                    FWT_ADD_PRODUCT("m16n8k8", "tf32", d, a[down], b[0], b[1]);
#pragma unroll
                    for (int i = 0; i < 4 && adds_outside; i++)
                        sums[i] += fresh[i];
                }
            }
        };

        s.template load_entries<T, sizeof(T) == sizeof(float)>(words, k);
#pragma unroll
        for (int i = 0; i < 2 * Strip::MMAS_DOWN; i++) {
            T two[2];

            memcpy((void *)two, &words[i], sizeof two);
#pragma unroll
            for (int j = 0; j < 2; j++) {
                split(two[j], a[i / 2][i % 2 + 2 * j], a_low[i / 2][i % 2 + 2 * j]);
                any_low |= a_low[i / 2][i % 2 + 2 * j];
            }
        }

        // Entries of 1 and -1 are exact in TF32, so a Hadamard matrix needs no MMA for `a_low`.
        const bool has_low_part = __any_sync(0xffffffff, any_low != 0);
        if (has_low_part || s.p.order > MAX_ORDER_SUMMED_IN_MMA)
            add_products(true, has_low_part);
        else
            add_products(false, false);
    }
}

/**
 * Computes a warp's share of A * X without Tensor Cores, for cards before sm_80, which have neither
 * the m16n8k16 nor the TF32 MMA. Each lane gets the same elements as from an MMA.
 */
template <class T, class Strip> static __device__ void multiply_plainly(Strip &s)
{
#pragma unroll 1
    for (unsigned k = 0; k < s.p.order; k += 8 / sizeof(T)) {
        uint2 words[2 * Strip::MMAS_DOWN];
        T a[2 * Strip::MMAS_DOWN][8 / sizeof(T)];

        s.template load_entries<T>(words, k);
        memcpy((void *)a, words, sizeof words);
#pragma unroll
        for (int term = 0; term < 8 / sizeof(T); term++) {
#pragma unroll
            for (int j = 0; j < 2 * MMAS_ACROSS; j++) {
                const float x =
                    in_tile<float>(s.byte(k + term, 2 * (threadIdx.x % 4) + j % 2, j / 2));

#pragma unroll
                for (int i = 0; i < 2 * Strip::MMAS_DOWN; i++)
                    s.sums[i / 2][j / 2 * 4 + i % 2 * 2 + j % 2] += (float)a[i][term] * x;
            }
        }
    }
}

template <class Strip> static __device__ void put_sums(Strip &s, unsigned stages)
{
    const unsigned across = 2 * (threadIdx.x % 4);

#pragma unroll
    for (int i = 0; i < 2 * Strip::MMAS_DOWN; i++) {
        float row[2 * MMAS_ACROSS];

        if (s.my_row(i) >= s.p.order)
            break;
#pragma unroll
        for (int j = 0; j < 2 * MMAS_ACROSS; j++)
            row[j] = s.sums[i / 2][j / 2 * 4 + i % 2 * 2 + j % 2];
        stages_in_registers<held<2 * MMAS_ACROSS>>(row, 1, 3, Strip::IS_WIDE ? 7 : stages >> 3);
#pragma unroll
        for (int j = 0; j < 2 * MMAS_ACROSS; j++) {
            if (Strip::IS_WIDE && j % 2 == 0)
                in_tile<float2>(s.byte(s.my_row(i), across, j / 2)) = {row[j], row[j + 1]};
            else if (!Strip::IS_WIDE &&
                     s.first_column + j / 2 * ROW_PACK + across + j % 2 < s.columns)
                in_tile<float>(s.byte(s.my_row(i), across + j % 2, j / 2)) = row[j];
        }
    }
}

/** A narrow tile rounds the input times `pre`, and float16 has too little range for that. */
template <class T> static __device__ bool has_narrow_tile(const row_pass &p)
{
    return ARCH >= 80 && sizeof(T) == 2 &&
           (std::is_same_v<T, __nv_bfloat16> || p.pre.values == NULL);
}

template <class T, bool Wide, int MmasDown>
static __device__ void multiply_strips(const row_pass &p, const row_tile &t, unsigned stages,
                                       bool is_narrow)
{
    const unsigned warp = threadIdx.x / 32, team = p.team_size == 1 ? warp : warp / p.team_size;
    const unsigned member = warp - team * p.team_size, columns = t.size / p.order;

    for (unsigned first = 0; first < columns; first += p.teams * STRIP) {
        strip<Wide, MmasDown> s = {p, member * MATRIX_ROWS_PER_WARP, first + team * STRIP, columns};
        const bool has_work = s.first_column < columns;

        if constexpr (ARCH < 80) {
            if (has_work)
                multiply_plainly<T>(s);
        } else if (has_work && is_narrow) {
            if constexpr (Wide && sizeof(T) == 2)
                multiply_narrow<T>(s);
        } else if (has_work) {
            multiply_in_tf32<T>(s);
        }
        if (p.team_size > 1)
            __syncthreads();
        else
            __syncwarp();
        if (has_work)
            put_sums(s, stages);
    }
}

/** Replaces X by A * X, and runs those of `stages` that belong to bits 3 to 5. Returns the rest. */
template <class T, bool Wide>
static __device__ unsigned multiply_by_matrix(const row_pass &p, const row_tile &t, unsigned stages,
                                              bool is_narrow)
{
    if (Wide && p.order <= MMA_ROWS)
        multiply_strips<T, Wide, 1>(p, t, stages, is_narrow);
    else
        multiply_strips<T, Wide, 2>(p, t, stages, is_narrow);
    __syncthreads();
    return stages & ~(STRIP - ROW_PACK);
}

#endif
