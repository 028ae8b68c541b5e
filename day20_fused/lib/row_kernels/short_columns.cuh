/**
 * @file
 * The kernel for short transform blocks of an input with `inner` > 1, in which the elements of a
 * row lie `inner` apart, and neighbours in memory belong to neighbouring rows.
 *
 * A thread gathers 32 consecutive elements of a row, one load for each, and so holds them as in a
 * consecutive chunk. The tile is only as wide as a transform block or a group, so most of a warp's
 * lanes have neighbouring rows, and each of these loads reads whole sectors. No shared memory is
 * needed, even where the output has each row in one piece.
 */
#ifndef FWT_SHORT_COLUMNS_CUH
#define FWT_SHORT_COLUMNS_CUH

#include "chunk.cuh"

/** Multiplies the same columns of each of a thread's rows by their factors. */
template <class T, int Rows, class Share>
static __device__ void multiply_rows(Share *mine, const row_factors &factors)
{
    if (factors.values == NULL)
        return;
#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++) {
        float ones[ROW_PACK] = {1, 1, 1, 1, 1, 1, 1, 1};

        multiply_by<T, (Rows > 1)>(ones, mine->p, factors, mine->at(slot));
#pragma unroll
        for (int i = 0; i < Rows * ROW_PACK; i++)
            mine[i / ROW_PACK].v[slot * ROW_PACK + i % ROW_PACK] *= ones[i % ROW_PACK];
    }
}

/**
 * `Rows` is the number of neighbouring rows that a thread reads with each load. With two, the
 * length must be a multiple of ::IN_THREAD, and the factors must be aligned to packs. With one, the
 * loads need neither.
 */
template <class T, int Rows>
static __global__ void __launch_bounds__(SHORT_ROW_THREADS, 4)
    short_columns(const __grid_constant__ row_pass p)
{
    using word = std::conditional_t<Rows == 1, T, unsigned>;
    using share = chunk_share<AT_THREADS, CONSECUTIVE>;
    // Neighbouring thread blocks take neighbouring rows, since those are neighbours in memory.
    const unsigned number = blockIdx.x, tiles_down = p.tiles / p.tiles_across;
    const row_tile t = tile_at(p, number % tiles_down * p.tiles_across + number / tiles_down);
    const unsigned threads_in_row = p.width.value / IN_THREAD,
                   in_row = threadIdx.x & (threads_in_row - 1);
    const unsigned thread = (threadIdx.x - in_row) * Rows + in_row;
    share mine[2] = {{p, t, thread}, {p, t, thread + threads_in_row}};
    const place at = mine->at(0);
    const unsigned row = t.row + at.down, slice = row / p.inner;
    const size_t in_slice = (size_t)at.column * p.inner + (row - slice * p.inner);
    const unsigned step = p.inner / Rows;
    const T *from = (const T *)p.input + slice * p.input_stride + in_slice;
    word stored[IN_THREAD] = {};

    wait_for_earlier_kernel();
#pragma unroll
    for (int i = 0; i < IN_THREAD; i++)
        if (at.count > (Rows > 1 ? 0 : i))
            stored[i] = ((const word *)from)[i * step];
    if constexpr (Rows == 1) {
        widen<held<IN_THREAD, T, SCALARS>>(mine[0].v, stored);
    } else {
        float both[2 * IN_THREAD];
        uint2 pairs[IN_THREAD / 2];

        memcpy(pairs, stored, sizeof pairs);
        widen<held<2 * IN_THREAD, T>>(both, pairs);
#pragma unroll
        for (int i = 0; i < 2 * IN_THREAD; i++)
            mine[i % 2].v[i / 2] = both[i];
    }
    multiply_rows<T, Rows>(mine, p.pre);
#pragma unroll
    for (int i = 0; i < Rows; i++)
        transform_plainly<T>(mine[i]);
    multiply_rows<T, Rows>(mine, p.post);

    if (!p.keeps_inner) {
#pragma unroll 1
        for (int i = 0; i < Rows; i++) { // One copy of this long code serves both rows.
            store_results(mine[0]);
            mine[0].first = mine[Rows - 1].first;
            memcpy(mine[0].v, mine[Rows - 1].v, sizeof mine->v);
        }
        return;
    }

    T *to = (T *)p.output + slice * p.output_stride + in_slice;
#pragma unroll
    for (int i = 0; i < IN_THREAD; i++) {
        const float results[2] = {mine[0].v[i], mine[Rows - 1].v[i]};
        word rounded[2 / Rows];

        narrow<held<2, T>>(rounded, results);
        if (at.count > (Rows > 1 ? 0 : i))
            ((word *)to)[i * step] = rounded[0];
    }
}

#endif
