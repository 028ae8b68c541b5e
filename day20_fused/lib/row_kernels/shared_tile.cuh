/**
 * @file
 * A tile in shared memory: its swizzled layout, how it is loaded, and the butterfly stages of its
 * high index bits, which run in *rounds* of four with a barrier after each.
 *
 * A tile normally holds floats. The exception is a *narrow* tile, which keeps 16-bit input in 16
 * bits for the MMAs of matrix.cuh. Those overwrite the input with floats, in place, so each narrow
 * pack is stored within the same 128 bytes as the floats that will replace it.
 */
#ifndef FWT_ROWS_SHARED_TILE_CUH
#define FWT_ROWS_SHARED_TILE_CUH

#include "packs.cuh"

extern __shared__ __align__(128) char row_tile_bytes[];

/**
 * The number, within the tile, of the part (the 2^n elements that form one row of X in matrix.cuh)
 * that holds element `index`. Parts of fewer than 32 elements are counted 32 elements at a time, so
 * that one swizzle applies to all of an aligned 128 bytes.
 */
static inline __device__ unsigned part_number(const row_pass &p, unsigned index)
{
    return index >> max(p.n, 5);
}

/**
 * The XOR that avoids bank conflicts when a warp reads a chunk. Lanes i and i + 4 read packs that
 * are 128 elements apart, and so would use the same banks. Swapping the two 16-byte halves of each
 * pack in every second run of 128 elements separates them.
 */
static inline __device__ unsigned swizzle_of(unsigned index)
{
    return (index >> 7) % 2 * 16;
}

/**
 * The byte offset of element `index` in a tile of floats. Two XORs move the element within its
 * aligned 128 bytes: swizzle_of(), and one that puts the same column of four consecutive parts into
 * different banks.
 *
 * If indices a and b have no set bit in common, the offset of a + b is the XOR of their offsets.
 */
static inline __device__ unsigned byte_of(const row_pass &p, unsigned index)
{
    return (4 * index) ^ swizzle_of(index) ^ (part_number(p, index) % 4 * 32);
}

/**
 * The byte offset of the pack at `index` in a narrow tile. The `ldmatrix` of multiply_narrow()
 * reads a pack from each of parts 0, 1, 4, 5, 8, 9, 12 and 13 at once, so the XOR puts these eight
 * into different banks.
 */
static inline __device__ unsigned narrow_byte_of(const row_pass &p, unsigned index)
{
    const unsigned part = part_number(p, index);

    return index / 32 * 128 + ((index / ROW_PACK) ^ (part & 1) ^ ((part >> 1) & 6)) % 8 * 16;
}

template <class Piece> static __device__ Piece &in_tile(unsigned byte)
{
    return *(Piece *)&row_tile_bytes[byte];
}

static inline __device__ void put_pack(unsigned byte, const float *v)
{
    in_tile<float4>(byte) = {v[0], v[1], v[2], v[3]};
    in_tile<float4>(byte ^ 16) = {v[4], v[5], v[6], v[7]};
}

static inline __device__ void get_pack(unsigned byte, bool is_in_tile, float *v)
{
    float4 halves[2] = {};

    if (is_in_tile) {
        halves[0] = in_tile<float4>(byte);
        halves[1] = in_tile<float4>(byte ^ 16);
    }
    memcpy(v, halves, sizeof halves);
}

/**
 * Fills the tile with `cp.async`, for an input that needs no conversion and no `pre`. All the
 * copies are in flight at once, and the data passes through no registers.
 */
template <class T> static __device__ void copy_to_tile(const row_pass &p, const row_tile &t)
{
    constexpr unsigned PIECE = 16 / sizeof(T);
    const T *first = (const T *)p.input + t.row * p.input_stride + t.column;
    const unsigned tile = __cvta_generic_to_shared(row_tile_bytes);
    const auto byte = [&](unsigned index) {
        return sizeof(T) == 2 ? narrow_byte_of(p, index) : byte_of(p, index);
    };
    const auto copy = [&](unsigned index, unsigned offset) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(tile + byte(index)),
                     "l"(first + offset)
                     : "memory");
    };

    // If the tile's input is contiguous, a tile index is also the offset in the input.
    if (p.input_step == p.width.value && p.length == p.width.value) {
#pragma unroll 2
        for (unsigned index = threadIdx.x * PIECE; index < t.size; index += blockDim.x * PIECE)
            copy(index, index);
    } else {
#pragma unroll 1
        for (unsigned index = threadIdx.x * PIECE; index < t.size; index += blockDim.x * PIECE) {
            const place at = place_of(p, t, index);

            if (at.count > 0)
                copy(index, at.down * p.input_step + at.across);
            else
                in_tile<uint4>(byte(index)) = {};
        }
    }
    asm volatile("cp.async.wait_all;" ::: "memory");
}

constexpr unsigned FILLING_STAGES = mma_stages(3);

/** Whether fill() runs ::FILLING_STAGES, and leaves the values divided by ::MMA_DIVISOR. */
template <class T> static __device__ bool fills_with_mma(const row_pass &p)
{
    return WIDENS_WITH_MMA<T> && p.n >= 5 && p.pre.values == NULL && p.matrix == NULL &&
           p.inner == 1;
}

/** Fills the tile through registers, converting the input and multiplying it by `pre`. */
template <class T, bool Aligned>
static __device__ void fill_from_rows(const row_pass &p, const row_tile &t, bool is_narrow)
{
    constexpr int IN_FLIGHT = Aligned ? 16 / sizeof(T) : 1;
    const unsigned step = blockDim.x * ROW_PACK;
    // All lanes of a warp must run the same iterations, since widen_pack_with_mma() needs them all.
    const unsigned end = t.size + threadIdx.x % 32 * ROW_PACK;

    for (unsigned first = threadIdx.x * ROW_PACK; first < end; first += IN_FLIGHT * step) {
        stored_pack<T> stored[IN_FLIGHT];

#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            stored[i] = load_pack<T, Aligned>(p, t, place_of(p, t, first + i * step));
#pragma unroll
        for (int i = 0; i < IN_FLIGHT && first + i * step < end; i++) {
            const unsigned index = first + i * step;
            float v[ROW_PACK];

            if (fills_with_mma<T>(p))
                widen_pack_with_mma<T>(v, stored[i]);
            else
                widen_pack<T>(v, stored[i]);
            if (index >= t.size)
                continue;
            if (p.pre.values != NULL)
                multiply_by<T, Aligned>(v, p, p.pre, place_of(p, t, index));
            if (is_narrow) {
                narrow<held<ROW_PACK, T>>(&stored[i], v);
                in_tile<uint4>(narrow_byte_of(p, index)) = stored[i].v[0];
            } else {
                put_pack(byte_of(p, index), v);
            }
        }
    }
}

/**
 * Fills the tile from an input with `inner` > 1, transposing it: in such an input, consecutive
 * addresses hold the same column of consecutive rows.
 */
template <class T, int Rows>
static __device__ void fill_from_columns(const row_pass &p, const row_tile &t)
{
    constexpr int IN_FLIGHT = 16 / sizeof(T);
    const size_t first_slice = t.row / p.inner;
    const unsigned first_row = t.row - first_slice * p.inner, bands = t.size / p.width.value / Rows;

    // A thread takes one column at a time, and reads down it in bands of `Rows` rows.
    for (unsigned across = threadIdx.x; across < p.width.value; across += blockDim.x) {
        const unsigned column = t.column + across;
        const bool is_inside = column < p.length;
        const T *from =
            (const T *)p.input + first_slice * p.input_stride + (size_t)column * p.inner;
        const unsigned of_pre = remainder_of(column, p.pre.count);
        const float factor = p.pre.values == NULL || !is_inside ? 1
                             : p.has_float_multipliers ? ((const float *)p.pre.values)[of_pre]
                                                       : (float)((const T *)p.pre.values)[of_pre];

        for (unsigned band = 0, row = first_row; band < bands; band += IN_FLIGHT) {
            stored_pack<T> stored[IN_FLIGHT];

#pragma unroll
            for (int i = 0; i < IN_FLIGHT; i++) {
                read<T, Rows == ROW_PACK>(&stored[i], from + row,
                                          is_inside && band + i < bands ? Rows : 0);
                if ((row += Rows) == p.inner)
                    row = 0, from += p.input_stride;
            }
#pragma unroll
            for (int i = 0; i < IN_FLIGHT && band + i < bands; i++) {
                float v[ROW_PACK];

                widen_pack<T>(v, stored[i]);
#pragma unroll
                for (int j = 0; j < Rows; j++)
                    in_tile<float>(byte_of(p, ((band + i) * Rows + j) * p.width.value + across)) =
                        factor * v[j];
            }
        }
    }
}

/** Loads the tile into shared memory. With `HasNoInner`, the code for `inner` > 1 is left out. */
template <class T, bool Aligned, bool HasNoInner>
static __device__ void fill(const row_pass &p, const row_tile &t, bool is_narrow)
{
    if (HasNoInner || p.inner == 1) {
        prefetch_ahead<T>(p);
        if constexpr (ARCH < 80) // Before sm_80, cp.async does not compile, even if it never runs.
            fill_from_rows<T, Aligned>(p, t, is_narrow);
        else if (Aligned && p.pre.values == NULL && (is_narrow || sizeof(T) == sizeof(float)))
            copy_to_tile<T>(p, t);
        else
            fill_from_rows<T, Aligned>(p, t, is_narrow);
    } else if ((p.inner | p.height | p.input_stride) % ROW_PACK == 0 && (size_t)p.input % 16 == 0) {
        fill_from_columns<T, ROW_PACK>(p, t);
    } else {
        fill_from_columns<T, 1>(p, t);
    }
    __syncthreads();
}

enum { ROUND_BITS = 4, LOWEST_WINDOW = 5, HIGHEST_WINDOW = 11 };

/**
 * Runs one round: the stages of the four index bits from `window` up. A thread holds 16 pieces of
 * four consecutive floats, one piece for each value of these bits.
 *
 * The recursion turns `window` into the constant `Window`, so that the 16 addresses differ by
 * constants. Otherwise each address would need a register, and there are too few.
 */
template <int Window = LOWEST_WINDOW>
static __device__ void run_round(const row_pass &p, const row_tile &t, int window, unsigned stages)
{
    constexpr int PIECES = 1 << ROUND_BITS;

    if constexpr (Window < HIGHEST_WINDOW)
        if (window > Window)
            return run_round<Window + 1>(p, t, window, stages);
    for (unsigned rest = 4 * threadIdx.x; rest < t.size / PIECES; rest += 4 * blockDim.x) {
        const unsigned first =
            byte_of(p, (rest >> Window << (Window + ROUND_BITS)) | (rest % (1 << Window)));
        const auto piece = [&](int number) -> float4 & {
            // `further` is below 2^n, so it does not change part_number() or its share of the XOR.
            const unsigned further = number << Window;

            return in_tile<float4>((first ^ swizzle_of(further)) + 4 * further);
        };
        float v[4 * PIECES];

#pragma unroll
        for (int i = 0; i < PIECES; i++) {
            const float4 four = piece(i);

            memcpy(&v[4 * i], &four, sizeof four);
        }
        // All four stages run, except that multiply_by_matrix() may have run that of bit 5.
        stages_in_registers<held<4 * PIECES>>(
            v, 2, ROUND_BITS,
            Window == LOWEST_WINDOW ? (stages >> Window) | (PIECES - 2) : PIECES - 1);
#pragma unroll
        for (int i = 0; i < PIECES; i++)
            piece(i) = {v[4 * i], v[4 * i + 1], v[4 * i + 2], v[4 * i + 3]};
    }
}

/**
 * Runs rounds from the highest index bit down, until only stages of bits 0 to 7 remain, which a
 * warp then runs within its chunk. Returns the mask of the remaining stages.
 */
static inline __device__ unsigned run_rounds(const row_pass &p, const row_tile &t, unsigned stages)
{
#pragma unroll 1
    for (int window = p.n - ROUND_BITS; window >= LOWEST_WINDOW; window -= ROUND_BITS) {
        run_round(p, t, window, stages);
        stages &= (1 << window) - 1;
        __syncthreads();
    }
    return stages;
}

#endif
