/**
 * @file
 * Where a thread's elements of a tile lie in global memory, and how they are loaded and stored.
 */
#ifndef FWT_CURSOR_CUH
#define FWT_CURSOR_CUH

#include "sizes.cuh"

/**
 * The position of one element of a tile in global memory. The functions below reach a thread's
 * other elements with `further`, an offset in the tile index that has no set bit in common with
 * `index`. Each bit of `further` adds a fixed number of bytes to the address.
 */
template <class S> struct cursor {
    const pass &p;
    pass_side side;
    unsigned index;
    /** The array's edge: only tile indices below `end` and a run's first `columns` are inside. */
    unsigned end, columns;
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
 * The tile index of a thread's piece i. With SCALARS, the elements of a pack need not be neighbours
 * in memory. So there the highest bits of the tile index choose the element within a pack, and
 * neighbouring lanes access neighbouring scalars.
 */
template <class S> static __device__ unsigned index_of(unsigned thread, int window, int i)
{
    if (S::LAYOUT == SCALARS)
        return S::thread_part(thread, window) | ((i / S::PACK) << window) |
               ((i % S::PACK) << S::BLOCK_BITS);
    return S::PACK * (S::thread_part(thread, window) | (i << window));
}

/**
 * Whether all of a thread's pieces are inside the array. For most threads they are, and then need
 * no bounds check each. With SHORT_VECTORS the answer is always false: a thread has so few pieces
 * that checking each is quicker than this test.
 */
template <class S> static __device__ bool has_every_piece(const cursor<S> &c, int window)
{
    return S::LAYOUT != SHORT_VECTORS && is_inside(c, index_of<S>(0, window, PIECES<S> - 1));
}

/**
 * The pass's mask of stages, with the bits inside a pack lowest. For SCALARS, which has these bits
 * at the top of the tile index, that is a rotation of `p.stages`.
 */
template <class S> static __device__ unsigned stages_of(const pass &p)
{
    constexpr unsigned all = (1u << S::TILE_BITS) - 1;

    // Only bit 0 can vary with ONE_VECTOR, so the compiler gets the other bits as constants.
    if (S::LAYOUT == ONE_VECTOR)
        return sizeof(typename S::scalar) == 2 ? all : (all - 1) | (p.stages % 2);
    return S::LAYOUT == SCALARS ? ((p.stages << S::PACK_BITS) & all) | (p.stages >> S::BLOCK_BITS)
                                : p.stages;
}

/**
 * A pass's cache hints. KEEPS_ALL gives none. KEEPS_OUTPUT tells L2 to evict the pass's input
 * first, and KEEPS_NOTHING its input and its output.
 */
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
    else // Like a plain store, except that the compiler cannot split __stwb into smaller stores.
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

/** Prefetches the input of `tile` into L2, one cache line per request. */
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
