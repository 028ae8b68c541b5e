/**
 * @file
 * The kernels for rows. Start with row_pass.h, which says what a tile, a pack and a chunk are.
 *
 * Short rows go from global memory straight into a chunk. All others take a detour through shared
 * memory, where the matrix and the stages beyond a chunk are done.
 */
#ifndef FWT_ROWS_KERNELS_CUH
#define FWT_ROWS_KERNELS_CUH

#include "chunk.cuh"
#include "matrix.cuh"

template <class T>
static __global__ void __launch_bounds__(SHORT_ROW_THREADS, 4) short_rows(const __grid_constant__ row_pass p)
{
    const row_tile t = tile_at(p, blockIdx.x);
    chunk_part mine(p, t, threadIdx.x);
    stored_pack<T> stored[ROW_SLOTS];
    float amax[ROW_SLOTS];

#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++)
        stored[slot] = load_pack<T, true>(p, t, mine.places[slot]);
#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++)
        widen_pack<T>(mine.pack_in(slot), stored[slot]);
    if (p.pre != NULL) {
#pragma unroll
        for (int slot = 0; slot < ROW_SLOTS; slot++)
            multiply_by<T, true>(mine.pack_in(slot), p, p.pre, mine.places[slot]);
    }
    complete_results<T, true>(p, mine, (1u << p.n) - 1);
    if (!is_quantized(p.format))
        return store_floats<true>(p, t, mine);
    find_amax<true>(p, mine, amax);
    quantize<true>(p, t, mine, amax);
}

/** For groups that no warp holds by itself: each one's amax, as bits. They follow the tile. */
static inline __device__ unsigned *amax_table(const row_pass &p)
{
    return &in_tile<unsigned>((p.width * p.height + 31) / 32 * 128);
}

/** Such groups take two sweeps. This ends the first, which leaves the results in the tile. */
static inline __device__ void put_back(const row_pass &p, const row_tile &t, chunk_part &mine, const float *amax)
{
#pragma unroll
    for (int slot = 0; slot < ROW_SLOTS; slot++) {
        const unsigned index = mine.index(slot);

        if (index >= t.size)
            break;
        put_pack(p, index, mine.pack_in(slot));
        if ((index & ((1u << p.group_bits) - 1)) == 0) // Magnitudes are in the order of their bits.
            atomicMax(&amax_table(p)[divided(index, p.group_reciprocal)], __float_as_uint(amax[slot]));
    }
}

template <class T, bool Aligned>
static __global__ void __launch_bounds__(MAX_ROW_THREADS, 1) long_rows(const __grid_constant__ row_pass p)
{
    const row_tile t = tile_at(p, blockIdx.x);
    const unsigned parts = (t.size + CHUNK - 1) / CHUNK * 32, sweeps = p.group_width > 0 ? 2 : 1;
    unsigned stages = (1u << p.n) - 1;

    for (unsigned i = threadIdx.x; sweeps == 2 && i * p.group_width < t.size; i += blockDim.x)
        amax_table(p)[i] = 0;
    fill<T, Aligned>(p, t, wants_narrow_tile<T>(p));
    if (p.matrix != NULL)
        stages = multiply_by_matrix<T>(p, t, stages);
    stages = run_rounds(p, t, stages);

    for (unsigned sweep = 0; sweep < sweeps; sweep++) {
        if (sweep > 0)
            __syncthreads();
        for (unsigned thread = threadIdx.x; thread < parts; thread += blockDim.x) {
            chunk_part mine(p, t, thread);
            float amax[ROW_SLOTS];

#pragma unroll
            for (int slot = 0; slot < ROW_SLOTS; slot++)
                get_pack(p, t, mine.index(slot), mine.pack_in(slot));
            if (sweep == 0)
                complete_results<T, Aligned>(p, mine, stages);
            if (!is_quantized(p.format)) {
                store_floats<Aligned>(p, t, mine);
                continue;
            }
            if (sweep == 0) {
                find_amax<Aligned>(p, mine, amax);
            } else {
#pragma unroll
                for (int slot = 0; slot < ROW_SLOTS; slot++)
                    amax[slot] = __uint_as_float(amax_table(p)[divided(min(mine.index(slot), t.size - 1), p.group_reciprocal)]);
            }
            if (sweep + 1 < sweeps)
                put_back(p, t, mine, amax);
            else
                quantize<Aligned>(p, t, mine, amax);
        }
    }
}

template <class T> static const void *row_kernel_for(row_kernel which)
{
    return which == SHORT_ROWS  ? (const void *)short_rows<T>
           : which == LONG_ROWS ? (const void *)long_rows<T, true>
                                : (const void *)long_rows<T, false>;
}

#endif
