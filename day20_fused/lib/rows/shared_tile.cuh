/**
 * @file
 * A tile in shared memory: where its elements lie, how it is filled, and its rounds of stages.
 *
 * It holds floats. Only a matrix's product wants 16-bit input as it is, and such a *narrow* tile has
 * each pack within the 128 bytes that its floats will take afterwards.
 */
#ifndef FWT_ROWS_SHARED_TILE_CUH
#define FWT_ROWS_SHARED_TILE_CUH

#include "packs.cuh"

extern __shared__ __align__(128) char row_tile_bytes[];

/** The parts of 2^n that a matrix mixes, numbered through the tile. 32 floats at least share one. */
static inline __device__ unsigned part_number(const row_pass &p, unsigned index)
{
    return index >> max(p.n, 5);
}

/**
 * The byte at which an element lies. The xor moves it within its 128 bytes, so that no conflicts
 * arise between the lanes of chunk.cuh, which are 128 elements apart, nor between four neighbouring
 * parts. The byte of a sum of indices whose bits do not meet is the xor of their bytes.
 */
static inline __device__ unsigned byte_of(const row_pass &p, unsigned index)
{
    return (4 * index) ^ ((index >> 7) % 2 * 16) ^ (part_number(p, index) % 4 * 32);
}

/** The same for a pack of a narrow tile, of which eight neighbouring parts are read together. */
static inline __device__ unsigned narrow_byte_of(const row_pass &p, unsigned index)
{
    return index / 32 * 128 + ((index / ROW_PACK) ^ part_number(p, index)) % 8 * 16;
}

template <class Piece> static __device__ Piece &in_tile(unsigned byte)
{
    return *(Piece *)&row_tile_bytes[byte];
}

static inline __device__ void put_pack(const row_pass &p, unsigned index, const float *v)
{
    in_tile<float4>(byte_of(p, index)) = {v[0], v[1], v[2], v[3]};
    in_tile<float4>(byte_of(p, index) ^ 16) = {v[4], v[5], v[6], v[7]};
}

static inline __device__ void get_pack(const row_pass &p, const row_tile &t, unsigned index, float *v)
{
    float4 halves[2] = {};

    if (index < t.size) {
        halves[0] = in_tile<float4>(byte_of(p, index));
        halves[1] = in_tile<float4>(byte_of(p, index) ^ 16);
    }
    memcpy(v, halves, sizeof halves);
}

template <class T, bool Aligned>
static __device__ void fill_from_rows(const row_pass &p, const row_tile &t, bool is_narrow)
{
    constexpr int IN_FLIGHT = Aligned ? 20 / sizeof(T) : 2;
    const unsigned step = blockDim.x * ROW_PACK;

    for (unsigned first = threadIdx.x * ROW_PACK; first < t.size; first += IN_FLIGHT * step) {
        stored_pack<T> stored[IN_FLIGHT];

#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            stored[i] = load_pack<T, Aligned>(p, t, place_of(p, t, first + i * step));
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            const unsigned index = first + i * step;
            float v[ROW_PACK];

            if (index >= t.size)
                break;
            if (!is_narrow || p.pre != NULL) {
                widen_pack<T>(v, stored[i]);
                if (p.pre != NULL)
                    multiply_by<T, Aligned>(v, p, p.pre, place_of(p, t, index));
                if (!is_narrow) {
                    put_pack(p, index, v);
                    continue;
                }
                narrow<held<ROW_PACK, T>>(&stored[i], v);
            }
            in_tile<uint4>(narrow_byte_of(p, index)) = stored[i].v[0];
        }
    }
}

/** The input has an `inner`, so that what lies side by side is one column of several rows. */
template <class T, int Rows>
static __device__ void fill_from_columns(const row_pass &p, const row_tile &t)
{
    const size_t first_slice = t.row / p.inner;
    const unsigned first_row = t.row - first_slice * p.inner, pieces = t.size / Rows;

#pragma unroll 4
    for (unsigned piece = threadIdx.x; piece < pieces; piece += blockDim.x) {
        const unsigned band = divided(piece, p.width_reciprocal), across = piece - band * p.width;
        const unsigned row = first_row + band * Rows, slice = row / p.inner, column = t.column + across;
        const T *from = (const T *)p.input + (first_slice + slice) * p.input_stride +
                        (size_t)column * p.inner + (row - slice * p.inner);
        const bool is_inside = column < p.length;
        stored_pack<T> stored;
        float v[ROW_PACK], factor = 1;

        read<T, Rows == ROW_PACK>(&stored, from, is_inside ? Rows : 0);
        widen_pack<T>(v, stored);
        if (p.pre != NULL && is_inside)
            factor = p.has_float_multipliers ? ((const float *)p.pre)[column] : (float)((const T *)p.pre)[column];
#pragma unroll
        for (int i = 0; i < Rows; i++)
            in_tile<float>(byte_of(p, (band * Rows + i) * p.width + across)) = factor * v[i];
    }
}

template <class T, bool Aligned>
static __device__ void fill(const row_pass &p, const row_tile &t, bool is_narrow)
{
    if (p.inner == 1) {
        if (p.ahead > 0 && blockIdx.x + p.ahead < p.tiles)
            prefetch_tile<T>(p, blockIdx.x + p.ahead);
        fill_from_rows<T, Aligned>(p, t, is_narrow);
    } else if ((p.inner | p.height | p.input_stride) % ROW_PACK == 0 && (size_t)p.input % 16 == 0) {
        fill_from_columns<T, ROW_PACK>(p, t);
    } else {
        fill_from_columns<T, 1>(p, t);
    }
    __syncthreads();
}

/**
 * Runs the stages that would cost a chunk more than one shuffle, from the top down and four in each
 * round, and returns those that are left. A thread has 16 pieces of four neighbours.
 */
static inline __device__ unsigned run_rounds(const row_pass &p, const row_tile &t, unsigned stages)
{
    constexpr int WINDOW_BITS = 4, PIECES = 1 << WINDOW_BITS, LOWEST_WINDOW = 5;

    for (int window = p.n - WINDOW_BITS; window >= LOWEST_WINDOW; window -= WINDOW_BITS) {
        unsigned steps[WINDOW_BITS];

#pragma unroll
        for (int bit = 0; bit < WINDOW_BITS; bit++)
            steps[bit] = byte_of(p, 1 << (window + bit));
        for (unsigned rest = 4 * threadIdx.x; rest < t.size / PIECES; rest += 4 * blockDim.x) {
            const unsigned first = byte_of(p, (rest >> window << (window + WINDOW_BITS)) | (rest & ((1 << window) - 1)));
            const auto piece = [&](int number) -> float4 & {
                unsigned byte = first;

#pragma unroll
                for (int bit = 0; bit < WINDOW_BITS; bit++)
                    byte ^= (number >> bit) % 2 * steps[bit];
                return in_tile<float4>(byte);
            };
            float v[4 * PIECES];

#pragma unroll
            for (int i = 0; i < PIECES; i++) {
                const float4 four = piece(i);

                memcpy(&v[4 * i], &four, sizeof four);
            }
            stages_in_registers<held<4 * PIECES>>(v, 2, WINDOW_BITS, (stages >> window) | (PIECES - 2));
#pragma unroll
            for (int i = 0; i < PIECES; i++)
                piece(i) = {v[4 * i], v[4 * i + 1], v[4 * i + 2], v[4 * i + 3]};
        }
        stages &= (1 << window) - 1;
        __syncthreads();
    }
    return stages;
}

#endif
