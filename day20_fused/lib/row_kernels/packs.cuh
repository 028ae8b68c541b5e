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

constexpr unsigned ALL_LANES = 0xffffffff;

/** Tells the functions of butterflies.cuh how many values a thread holds, and of which type. */
template <int Count, class T = float, tile_layout Layout = PACKS> struct held {
    using scalar = T;
    using sum = float;
    static constexpr int HELD = Count, PACK = 4, SLOTS = Count / PACK;
    static constexpr tile_layout LAYOUT = Layout;
};

/** Returns `number / by.value`, which is exact for any number below 2^31. */
static inline __device__ unsigned divided(unsigned number, const divisor &by)
{
    return __umul64hi(2 * number, by.reciprocal);
}

static inline __device__ unsigned remainder_of(unsigned number, const divisor &by)
{
    return number - divided(number, by) * by.value;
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
        const unsigned block = across >> p.strided_tile_bits,
                       in_block = across - (block << p.strided_tile_bits);

        return {down, block * p.order * p.column_step + in_block * p.width.value,
                p.height * p.width.value};
    }

    const size_t row = (size_t)down * p.height;
    return {row, across * p.width.value,
            (unsigned)min(p.rows - row, (size_t)p.height) * p.width.value};
}

/** The tile of a ::FLAT pass. */
static inline __device__ row_tile flat_tile(const row_pass &p)
{
    return {0, blockIdx.x * p.width.value, p.width.value};
}

/** Where a pack lies, in its tile and in the array. */
struct place {
    unsigned down, across; /**< The pack's row and first column within the tile. */
    /** The pack's first column in the array. Past the row's end, it counts on in the next rows. */
    unsigned column;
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
    const unsigned down = divided(index, p.width), across = index - down * p.width.value;
    const unsigned column = t.column + down * p.column_step + across;

    return {down, across, column, index < t.size ? (int)(p.length - column) : 0};
}

/** A pack in the type that it has in global memory, held as 16-byte pieces. */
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
 * bits 0 and 2, and of the two bits from `lane_bit` up, which must choose among four neighbouring
 * lanes.
 */
static constexpr __device__ unsigned mma_stages(int lane_bit)
{
    return 5 | (3 << lane_bit);
}

/** widen_pack_with_mma() divides its results by this, so that no sum overflows. */
constexpr float MMA_DIVISOR = 16;

template <class T> constexpr bool WIDENS_WITH_MMA = ARCH >= 80 && sizeof(T) == 2;

/** Converts a pack to floats, and runs mma_stages() on it. All of the warp's lanes must call it. */
template <class T>
static __device__ void widen_pack_with_mma(float *v, const stored_pack<T> &stored)
{
    if constexpr (WIDENS_WITH_MMA<T>) {
        const uint4 words = stored.v[0];
        // Dealt out like this, the four words reach the MMA in the registers that the load filled.
        const uint2 pairs[2] = {{words.x, words.z}, {words.y, words.w}};
        float sums[ROW_PACK];

        widen_with_mma<held<ROW_PACK, T>>(sums, pairs);
#pragma unroll
        for (int i = 0; i < ROW_PACK; i++)
            v[i] = sums[(i & 1) | (i & 2) << 1 | (i & 4) >> 1];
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

/**
 * Loads the factors for the pack at `at`. Past the row's end the factors start over, so no load
 * needs a bounds check.
 */
template <class T, bool Aligned>
static __device__ stored_pack<T> load_factors(const row_factors &factors, place at)
{
    const T *values = (const T *)factors.values;
    const unsigned column = at.column + at.further;
    stored_pack<T> stored;

    if constexpr (Aligned) {
        read<T, true>(&stored, values + remainder_of(column, factors.count), ROW_PACK);
    } else {
        T elements[ROW_PACK];

#pragma unroll
        for (int i = 0; i < ROW_PACK; i++)
            elements[i] = values[remainder_of(column + i, factors.count)];
        memcpy(&stored, (void *)elements, sizeof elements);
    }
    return stored;
}

/** Multiplies the floats of a pack by their `factors`, which are of type `Factor`. */
template <class Factor, bool Aligned>
static __device__ void multiply_as(float *v, const row_factors &factors, place at)
{
    float wide[ROW_PACK];

    widen_pack<Factor>(wide, load_factors<Factor, Aligned>(factors, at));
#pragma unroll
    for (int i = 0; i < ROW_PACK; i++)
        v[i] *= wide[i];
}

/** multiply_as() for the `pre` or the `post` of a pass whose input has the type `T`. */
template <class T, bool Aligned>
static __device__ void multiply_by(float *v, const row_pass &p, const row_factors &factors,
                                   place at)
{
    if (sizeof(T) == sizeof(float) || p.has_float_multipliers)
        multiply_as<float, Aligned>(v, factors, at);
    else
        multiply_as<T, Aligned>(v, factors, at);
}

constexpr unsigned BOTH_SIGN_BITS = 0x80008000;

/** Two 16-bit values of 1, in one word. */
template <class T>
constexpr unsigned BOTH_ONES = std::is_same_v<T, __half> ? 0x3c003c00 : 0x3f803f80;

/** Whether a pack of 16-bit factors has only 1 and -1, as `pre` usually does. */
template <class T> static __device__ bool are_signs(const uint4 &factors)
{
    constexpr unsigned ONES = BOTH_ONES<T>;
    const unsigned differing =
        (factors.x ^ ONES) | (factors.y ^ ONES) | (factors.z ^ ONES) | (factors.w ^ ONES);

    return (differing & ~BOTH_SIGN_BITS) == 0;
}

/** Multiplies a pack of 16-bit values by 1 or -1 each. That is exact, and needs no conversion. */
static inline __device__ void flip_signs(uint4 &values, const uint4 &signs)
{
    values.x ^= signs.x & BOTH_SIGN_BITS;
    values.y ^= signs.y & BOTH_SIGN_BITS;
    values.z ^= signs.z & BOTH_SIGN_BITS;
    values.w ^= signs.w & BOTH_SIGN_BITS;
}

/** Stores `Count` elements of `Bits` bits each, by default one pack, from `words` to `at`. */
template <int Bits, bool Aligned, int Count = ROW_PACK>
static __device__ void store_pack(const row_pass &p, const row_tile &t, place at,
                                  const unsigned *words)
{
    constexpr int BYTES = Bits * Count / 8,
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

/**
 * Must come before a kernel's first access to an array. From sm_90 on, the launch lets a kernel
 * start while the previous kernel still runs. This waits for the previous kernel to finish, and
 * then lets the next kernel start early too.
 */
static inline __device__ void wait_for_earlier_kernel()
{
    if constexpr (ARCH >= 90)
        asm volatile("griddepcontrol.wait;\n griddepcontrol.launch_dependents;" ::: "memory");
}

static inline __device__ void prefetch_line(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/** prefetch_ahead() for a ::FLAT pass, in which each thread has ::IN_THREAD elements. */
template <class T> static __device__ void prefetch_flat(const row_pass &p)
{
    const unsigned column = (blockIdx.x + p.ahead) * p.width.value + threadIdx.x * IN_THREAD;

    if (column < p.length)
        prefetch_line((const T *)p.input + column);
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
            prefetch_line(first + (at.down * p.input_step + at.across));
    }
}

#endif
