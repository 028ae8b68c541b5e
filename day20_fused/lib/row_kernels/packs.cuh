/**
 * @file
 * Where a tile's packs (8 consecutive elements each) lie in global memory, and how they are loaded
 * and stored.
 *
 * With the template parameter `Aligned`, a pack is wholly inside its row or wholly outside, and is
 * moved by vector accesses. Without it, each element is checked and moved by itself.
 */
#ifndef FWT_ROWS_PACKS_CUH
#define FWT_ROWS_PACKS_CUH

#include "../power_of_two_kernels/butterflies.cuh"
#include "../row_pass.h"

/** Tells the functions of butterflies.cuh how many values a thread holds, and of which type. */
template <int Count, class T = float> struct held {
    using scalar = T;
    using sum = float;
    static constexpr int HELD = Count, PACK = 4, SLOTS = Count / PACK;
    static constexpr tile_layout LAYOUT = PACKS;
};

/**
 * Returns `number / divisor`, given `reciprocal` = 2^32 / divisor, rounded up. The result is exact
 * while the number and the divisor are both below 2^16.
 */
static inline __device__ unsigned divided(unsigned number, unsigned reciprocal)
{
    return __umulhi(number, reciprocal);
}

struct row_tile {
    size_t row; /**< The array's row in which the tile starts. */
    unsigned column;
    /** The tile's elements, with padding columns but without rows past the array's end. */
    unsigned size;
};

static inline __device__ row_tile tile_at(const row_pass &p, unsigned number)
{
    const unsigned down = p.tiles_across == 1 ? number : number / p.tiles_across;
    const unsigned across = number - down * p.tiles_across;

    if (p.row_step == 0) {
        const unsigned block = across >> p.strip_bits, strip = across - (block << p.strip_bits);

        return {down, block * p.order * p.column_step + strip * p.width, p.height * p.width};
    }

    const size_t row = (size_t)down * p.height;
    return {row, across * p.width, (unsigned)min(p.rows - row, (size_t)p.height) * p.width};
}

/** Where a pack lies, in its tile and in the array. */
struct place {
    unsigned down, across; /**< The pack's row and first column within the tile. */
    unsigned column;       /**< The pack's first column within its row of the array. */
    /**
     * The elements from the pack's start to the end of its row. With 8 or more the whole pack is
     * inside the array, and with 0 or less none of it is.
     */
    int count;
    /**
     * Columns to add to `across` and to `column`. They are kept apart because they are known at
     * compile time, and so become the immediate offset of the load or store.
     */
    int further;
};

static inline __device__ place place_of(const row_pass &p, const row_tile &t, unsigned index)
{
    const unsigned down = divided(index, p.width_reciprocal), across = index - down * p.width;
    const unsigned column = t.column + down * p.column_step + across;

    return {down, across, column, index < t.size ? (int)(p.length - column) : 0};
}

/** A pack as it is stored, in words. */
template <class T> using stored_pack = pack<uint4, sizeof(T) / 2>;

template <class T, bool Aligned> static __device__ void read(void *to, const T *from, int count)
{
    if constexpr (Aligned) {
#pragma unroll
        for (int i = 0; i < sizeof(T) / 2; i++)
            ((uint4 *)to)[i] = count > 0 ? ((const uint4 *)from)[i] : uint4{};
    } else {
        T elements[ROW_PACK];

#pragma unroll
        for (int i = 0; i < ROW_PACK; i++)
            elements[i] = i < count ? from[i] : T(0.0f);
        memcpy(to, (void *)elements, sizeof elements);
    }
}

template <class T> static __device__ void widen_pack(float *v, const stored_pack<T> &stored)
{
    uint2 words[sizeof stored / sizeof(uint2)];

    memcpy(words, &stored, sizeof stored);
    widen<held<ROW_PACK, T>>(v, words);
}

/**
 * The stages that widen_pack_with_mma() runs while it converts a pack to floats: those of index
 * bits 0, 1, 3 and 4. Neighbouring lanes must hold neighbouring packs.
 */
constexpr unsigned MMA_STAGES = 0x1b;

/** widen_pack_with_mma() divides its results by this, so that no sum overflows. */
constexpr float MMA_DIVISOR = 16;

template <class T> static __device__ bool starts_with_mma(const row_pass &p)
{
    return ARCH >= 80 && sizeof(T) == 2 && p.n >= 5 && p.pre == NULL && p.matrix == NULL &&
           p.inner == 1;
}

/** All of the warp's lanes must call it. */
template <class T>
static __device__ void widen_pack_with_mma(float *v, const stored_pack<T> &stored)
{
    if constexpr (ARCH >= 80 && sizeof(T) == 2) {
        const uint4 words = stored.v[0];
        const uint2 halves[2] = {{words.x, words.y}, {words.z, words.w}};

        widen_with_mma<held<ROW_PACK, T>>(v, halves);
    }
}

template <class T, bool Aligned>
static __device__ stored_pack<T> load_pack(const row_pass &p, const row_tile &t, place at)
{
    const T *first = (const T *)p.input + t.row * p.input_stride + t.column;
    stored_pack<T> stored;

    read<T, Aligned>(&stored, first + (at.down * p.input_step + at.across) + at.further, at.count);
    return stored;
}

template <class T, bool Aligned>
static __device__ void multiply_by_type(float *v, const void *factors, place at)
{
    stored_pack<T> stored;
    float wide[ROW_PACK];

    read<T, Aligned>(&stored, (const T *)factors + at.column + at.further, at.count);
    widen_pack<T>(wide, stored);
#pragma unroll
    for (int i = 0; i < ROW_PACK; i++)
        v[i] *= wide[i];
}

/** `factors` are the pass's `pre` or its `post`. */
template <class T, bool Aligned>
static __device__ void multiply_by(float *v, const row_pass &p, const void *factors, place at)
{
    if (sizeof(T) == sizeof(float) || p.has_float_multipliers)
        multiply_by_type<float, Aligned>(v, factors, at);
    else
        multiply_by_type<T, Aligned>(v, factors, at);
}

/** Stores the pack in `words`, whose elements have `Bits` bits each. */
template <int Bits, bool Aligned>
static __device__ void store_pack(const row_pass &p, const row_tile &t, place at,
                                  const unsigned *words)
{
    constexpr int BYTES = Bits * ROW_PACK / 8,
                  PIECE_BYTES = Aligned ? (BYTES < 16 ? BYTES : 16) : (Bits + 7) / 8;
    using piece = std::conditional_t<
        PIECE_BYTES == 16, uint4,
        std::conditional_t<PIECE_BYTES == 8, uint2,
                           std::conditional_t<PIECE_BYTES == 4, unsigned,
                                              std::conditional_t<PIECE_BYTES == 2, unsigned short,
                                                                 unsigned char>>>>;
    char *first = p.output + (t.row * p.output_stride + t.column) * Bits / 8;
    const unsigned offset = at.down * p.output_step + at.across;
    piece *to = (piece *)(Bits < 8 ? first + offset / 2 : first + (size_t)offset * (Bits / 8)) +
                at.further * Bits / 8 / PIECE_BYTES;
    piece pieces[BYTES / PIECE_BYTES];

    memcpy(pieces, words, BYTES);
#pragma unroll
    for (int i = 0; i < BYTES / PIECE_BYTES; i++)
        if (at.count > (Aligned ? 0 : i * PIECE_BYTES * 8 / Bits))
            __stwb(&to[i], pieces[i]); // The compiler may split a plain store, but not __stwb.
}

/** Prefetches into L2 the input of the tile `p.ahead` tiles later, one cache line per request. */
template <class T> static __device__ void prefetch_ahead(const row_pass &p)
{
    if (p.ahead == 0 || blockIdx.x + p.ahead >= p.tiles)
        return;

    constexpr unsigned LINE = 128 / sizeof(T);
    const row_tile t = tile_at(p, blockIdx.x + p.ahead);
    const T *first = (const T *)p.input + t.row * p.input_stride + t.column;

    for (unsigned index = threadIdx.x * LINE; index < t.size; index += blockDim.x * LINE) {
        const place at = place_of(p, t, index);

        if (at.count > 0)
            asm volatile(
                "prefetch.global.L2 [%0];" ::"l"(first + (at.down * p.input_step + at.across)));
    }
}

#endif
