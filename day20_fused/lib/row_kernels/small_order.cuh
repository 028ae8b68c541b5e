/**
 * @file
 * The kernel for float32 with a matrix of order 12 or 20. For the Tensor Cores, each float32 would
 * have to be split into a high and a low part, and for so few terms that costs more than plain
 * FMAs.
 *
 * Each warp runs the stages of its chunk, as in short_rows.cuh, and puts it into shared memory.
 * Then each thread takes a few columns of every part of one transform block, multiplies them by
 * the matrix, and stores the results.
 */
#ifndef FWT_SMALL_ORDER_CUH
#define FWT_SMALL_ORDER_CUH

#include "shared_tile.cuh"
#include "short_rows.cuh"

/**
 * Each thread computes `Columns` columns of all `Order` parts. That is at least ::IN_THREAD
 * results, so the threads that fill a tile suffice to finish it.
 */
template <int Order, int Columns>
static __global__ void __launch_bounds__(MAX_ORDER_THREADS, 1)
    small_order(const __grid_constant__ row_pass p)
{
    using piece = pack<float, Columns>;
    const row_tile t = flat_tile(p);
    // The matrix follows the tile in shared memory, and is indexed as factors[term][result].
    auto *factors = &in_tile<float[Order]>(sizeof(float) * t.size);
    chunk_share<FLAT> mine(p, t, threadIdx.x);
    const auto byte = [](unsigned index) { return (4 * index) ^ swizzle_of(index); };

    prefetch_flat<float>(p);
    transform_short<float>(mine);
#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++)
        put_pack(byte(mine.index(slot)), &mine.v[slot * ROW_PACK]);
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < Order * Order; i += blockDim.x) {
        const unsigned row = i / Order, column = i % Order;

        (p.is_transposed ? factors[row][column] : factors[column][row]) =
            ((const float *)p.matrix)[i];
    }
    __syncthreads();

    const unsigned column = threadIdx.x * Columns, part = 1 << p.n;
    const unsigned first = (column >> p.n) * Order * part + column % part;
    piece sums[Order] = {};

    if (first >= t.size || t.column + first >= p.length)
        return;
#pragma unroll
    for (int term = 0; term < Order; term++) {
        const piece x = in_tile<piece>(byte(first + term * part));

#pragma unroll
        for (int first_result = 0; first_result < Order; first_result += 4) {
            const pack<float, 4> four = *(const pack<float, 4> *)&factors[term][first_result];

#pragma unroll
            for (int i = 0; i < 4 * Columns; i++)
                sums[first_result + i / Columns].v[i % Columns] +=
                    four.v[i / Columns] * x.v[i % Columns];
        }
    }

    piece *results = (piece *)((float *)p.output + t.column + first);
#pragma unroll
    for (int i = 0; i < Order; i++)
        results[i * (part / Columns)] = sums[i];
}

#endif
