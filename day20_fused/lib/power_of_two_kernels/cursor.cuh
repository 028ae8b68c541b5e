/**
 * @file
 * Where a thread's part of a tile lies in global memory, and how it moves from there and back.
 */
#ifndef FWT_CURSOR_CUH
#define FWT_CURSOR_CUH

#include "sizes.cuh"

/** One element of a tile. Those at further bits of the index are simply so many bytes on. */
template <class S> struct cursor {
    const pass &p;
    pass_side side;
    unsigned index;
    unsigned end, columns; /**< Of the part of the tile that is inside the array. */
    char *address;
};

template <class S>
static __device__ cursor<S> cursor_at(const pass &p, pass_side side, unsigned tile, unsigned index)
{
    const size_t start = (size_t)tile << S::TILE_BITS, size = 1 << S::TILE_BITS;
    cursor<S> c = {p, side, index};
    size_t offset;

    if constexpr (S::LAYOUT == SHORT_VECTORS || S::LAYOUT == WHOLE_VECTORS) {
        c.end = min((p.rows << p.run_bits) - start, size);
        offset = start + index;
    } else if constexpr (S::LAYOUT == ONE_VECTOR) {
        offset = offset_of(&p, side, start >> p.run_bits, index);
    } else {
        const unsigned run = 1u << p.run_bits, height = size >> p.run_bits,
                       down = tile / p.tiles_across;
        const size_t top = (size_t)down * height,
                     left = (size_t)(tile - down * p.tiles_across) * run;

        c.end = min(p.rows - top, (size_t)height) << p.run_bits;
        c.columns = min(p.columns - left, (size_t)run);
        offset = offset_of(&p, side, top + (index >> p.run_bits), left + (index & (run - 1)));
    }
    c.address = p.data[side] + offset * sizeof(typename S::scalar);
    return c;
}

template <class S> static __device__ bool is_inside(const cursor<S> &c, unsigned further)
{
    const unsigned i = c.index + further;

    if (S::LAYOUT == ONE_VECTOR || S::LAYOUT == COLUMNS)
        return true;
    if (S::IS_CONTIGUOUS)
        return i < c.end;
    return i < c.end && (i & ((1u << c.p.run_bits) - 1)) < c.columns &&
           (i & c.p.vector_mask) < c.p.vector_end;
}

template <class T, class S> static __device__ T *address_of(const cursor<S> &c, unsigned further)
{
    char *address = c.address;

#pragma unroll
    for (int bit = S::TILE_BITS - 1; bit >= 0; bit--)
        if ((further >> bit) & 1)
            address +=
                S::IS_CONTIGUOUS ? sizeof(typename S::scalar) << bit : c.p.bit_bytes[c.side][bit];
    return (T *)address;
}

/** What one access moves: a pack, as words that the cache hints accept, or a scalar. */
template <class S>
using piece = std::conditional_t<S::LAYOUT == SCALARS, typename S::scalar,
                                 std::conditional_t<sizeof(typename S::scalar) == 2, uint2, uint4>>;

template <class S> constexpr int PIECES = S::LAYOUT == SCALARS ? S::HELD : S::SLOTS;

/**
 * The tile index of piece i of a thread. Scalars need not be neighbours to share a pack, so there
 * the pack's bits are the tile's highest, and neighbouring lanes get neighbouring scalars.
 */
template <class S> static __device__ unsigned index_of(unsigned thread, int window, int i)
{
    if (S::LAYOUT == SCALARS)
        return S::thread_part(thread, window) | ((i / S::PACK) << window) |
               ((i % S::PACK) << S::BLOCK_BITS);
    return S::PACK * (S::thread_part(thread, window) | (i << window));
}

/**
 * Most threads lie wholly inside the array, and then need no guard for each piece. A thread of
 * short vectors has so few pieces that guarding each is quicker than this test.
 */
template <class S> static __device__ bool has_every_piece(const cursor<S> &c, int window)
{
    return S::LAYOUT != SHORT_VECTORS && is_inside(c, index_of<S>(0, window, PIECES<S> - 1));
}

/** The pass's stages, with the pack's bits lowest. */
template <class S> static __device__ unsigned stages_of(const pass &p)
{
    constexpr unsigned all = (1u << S::TILE_BITS) - 1;

    if (S::LAYOUT == ONE_VECTOR) // As much of a constant as it can be.
        return sizeof(typename S::scalar) == 2 ? all : (all - 1) | (p.stages % 2);
    return S::LAYOUT == SCALARS ? ((p.stages << S::PACK_BITS) & all) | (p.stages >> S::BLOCK_BITS)
                                : p.stages;
}

/** Whether a pass tells L2 to drop first what it has read, or what it has written too. */
enum caching { KEEPS_ALL, KEEPS_OUTPUT, KEEPS_NOTHING };

template <caching Caching, class S>
static __device__ void load(piece<S> pieces[], const cursor<S> &c)
{
    if (has_every_piece(c, S::FIRST)) {
#pragma unroll
        for (int i = 0; i < PIECES<S>; i++) {
            const piece<S> *from = address_of<piece<S>>(c, index_of<S>(0, S::FIRST, i));

            if constexpr (Caching == KEEPS_ALL)
                pieces[i] = *from;
            else
                pieces[i] = __ldlu(from);
        }
    } else {
#pragma unroll
        for (int i = 0; i < PIECES<S>; i++) {
            const unsigned further = index_of<S>(0, S::FIRST, i);

            pieces[i] = is_inside(c, further) ? *address_of<piece<S>>(c, further) : piece<S>{};
        }
    }
}

template <caching Caching, class Piece> static __device__ void write(Piece *to, Piece value)
{
    if constexpr (Caching == KEEPS_NOTHING)
        __stcs(to, value);
    else if constexpr (sizeof value < sizeof(uint2))
        *to = value;
    else // The same, but the compiler cannot split this one into smaller stores.
        __stwb(to, value);
}

template <caching Caching, class S>
static __device__ void store(const piece<S> pieces[], const cursor<S> &c)
{
    if (has_every_piece(c, S::LAST)) {
#pragma unroll
        for (int i = 0; i < PIECES<S>; i++)
            write<Caching>(address_of<piece<S>>(c, index_of<S>(0, S::LAST, i)), pieces[i]);
    } else {
#pragma unroll
        for (int i = 0; i < PIECES<S>; i++)
            if (is_inside(c, index_of<S>(0, S::LAST, i)))
                write<Caching>(address_of<piece<S>>(c, index_of<S>(0, S::LAST, i)), pieces[i]);
    }
}

/** Asks L2 for a later tile's input, a line for each thread at a time. */
template <class S> static __device__ void prefetch(const pass &p, unsigned tile, unsigned thread)
{
    constexpr unsigned line = 128 / sizeof(typename S::scalar);

#pragma unroll
    for (unsigned first = 0; first < 1 << S::TILE_BITS;
         first += (line * S::THREADS) << S::CLUSTER_BITS) {
        const cursor<S> c = cursor_at<S>(p, FROM, tile, first + line * thread);

        if (c.index < 1 << S::TILE_BITS && is_inside(c, 0))
            asm volatile("prefetch.global.L2 [%0];" ::"l"(c.address));
    }
}

#endif
