/**
 * @file
 * Two passes in one launch, so close behind each other that the second reads from L2.
 *
 * A *group* is the tiles of rows that the same tiles of columns need. Blocks take their work in the
 * order of a ticket: first `lead` tiles of rows, then columns and rows by turns, then the columns
 * that are left. A block waits only for lower tickets, whose blocks have started, so none can wait
 * for ever.
 */
#ifndef FWT_FUSED_CUH
#define FWT_FUSED_CUH

#include "tile.cuh"

struct turn {
    bool is_column;
    unsigned tile;
};

static inline __device__ turn turn_of(unsigned ticket, const schedule &s)
{
    if (ticket < s.lead)
        return {false, ticket};

    const unsigned before = (ticket - s.lead) >> (s.burst_bits + 1) << s.burst_bits;
    const unsigned paired = min(before, (s.tiles - s.lead) >> s.burst_bits << s.burst_bits);
    const unsigned rows = min(1u << s.burst_bits, s.tiles - s.lead - paired);
    const unsigned columns = rows >> s.burst_bits << s.burst_bits; // None, before the last rows.
    const unsigned place = ticket - s.lead - 2 * paired;

    if (place >= columns && place < columns + rows)
        return {false, s.lead + paired + place - columns};
    return {true, paired + (place < columns ? place : place - rows)};
}

template <class T>
static __global__ void __launch_bounds__(512, 1)
    two_passes(const __grid_constant__ pass rows, const __grid_constant__ pass columns, schedule s)
{
    unsigned *ticket = (unsigned *)shared_tile;

    if (threadIdx.x == 0)
        *ticket = atomicAdd(s.tickets, 1);
    __syncthreads();

    const turn mine = turn_of(*ticket, s);
    unsigned *finished = &s.finished[mine.tile >> s.group_bits];
    if (mine.is_column && threadIdx.x == 0) {
        while (*(volatile unsigned *)finished < 1u << s.group_bits) {
        }
        __threadfence();
    }
    __syncthreads();

    if (mine.is_column) {
        transform_tile<shape<T, COLUMNS, FUSED_BLOCK_BITS, FUSED_WINDOW_BITS, 0>, KEEPS_NOTHING>(
            columns, s.first_tile + mine.tile);
        return;
    }
    transform_tile<shape<T, ONE_VECTOR, FUSED_BLOCK_BITS, FUSED_WINDOW_BITS, 0>, KEEPS_OUTPUT>(
        rows, s.first_tile + mine.tile);
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence(); // The block's stores must be seen before the count is.
        atomicAdd(finished, 1);
    }
}

#endif
