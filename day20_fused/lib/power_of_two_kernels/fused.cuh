/**
 * @file
 * Two passes in one launch, so close behind each other that the second reads from L2.
 *
 * The first pass works on *tiles of rows*, and the second on *tiles of columns*. A *group* is
 * 2^group_bits tiles of rows and the tiles of columns that cover the same elements, and so must
 * wait for them. Each block draws a *ticket* from an atomic counter, which gives it its tile: first
 * come `lead` tiles of rows, then columns and rows by turns, then the columns that are left. A
 * block waits only for lower tickets, whose blocks have started, so none can wait for ever.
 */
#ifndef FWT_FUSED_CUH
#define FWT_FUSED_CUH

#include "tile.cuh"

/** What a ticket stands for: a tile of rows or of columns, and which. */
struct work {
    bool is_column;
    unsigned tile;
};

/**
 * Columns and rows take turns in bursts. With 8 tiles, a lead of 3 and bursts of 2, tickets 0 to 15
 * stand for these tiles of rows (r) and of columns (c):
 *
 *     r0 r1 r2 | c0 c1 r3 r4 c2 c3 r5 r6 | r7 | c4 c5 c6 c7
 *       lead   |       whole bursts      |    what is left
 */
static inline __device__ work work_of(unsigned ticket, const schedule &s)
{
    const unsigned burst = 1u << s.burst_bits;
    const unsigned in_bursts = ((s.tiles - s.lead) / burst) * burst; // Tiles of either kind.

    if (ticket < s.lead)
        return {false, ticket};
    if (ticket < s.lead + 2 * in_bursts) {
        const unsigned turn = (ticket - s.lead) / burst, place = (ticket - s.lead) % burst;
        const unsigned tile = (turn / 2) * burst + place;

        return turn % 2 == 0 ? work{true, tile} : work{false, s.lead + tile};
    }
    return ticket - in_bursts < s.tiles ? work{false, ticket - in_bursts}
                                        : work{true, ticket - s.tiles};
}

/** Launched with 256 threads. As in one_pass(), the larger launch bound only caps the registers. */
template <class T, int ThreadsPerSm>
static __global__ void __launch_bounds__(ThreadsPerSm, 1)
    two_passes(const __grid_constant__ pass rows, const __grid_constant__ pass columns, schedule s)
{
    unsigned *ticket = (unsigned *)shared_tile;

    if (threadIdx.x == 0)
        *ticket = s.tickets != NULL ? atomicAdd(s.tickets, 1) : s.first_ticket + blockIdx.x;
    __syncthreads();

    const work mine = work_of(*ticket, s);
    unsigned *finished = &s.finished[mine.tile >> s.group_bits];
    if (mine.is_column && threadIdx.x == 0 && s.tickets != NULL) {
        while (*(volatile unsigned *)finished < (1u << s.group_bits)) {
        }
        __threadfence();
    }
    __syncthreads();

    if (mine.is_column) {
        transform_tile<sizes<T, COLUMNS, FUSED_BLOCK_BITS, FUSED_WINDOW_BITS, 0>, KEEPS_NOTHING>(
            columns, s.first_tile + mine.tile);
        return;
    }
    transform_tile<sizes<T, ONE_VECTOR, FUSED_BLOCK_BITS, FUSED_WINDOW_BITS, 0>, KEEPS_OUTPUT>(
        rows, s.first_tile + mine.tile);
    __syncthreads();
    if (threadIdx.x == 0 && s.tickets != NULL) {
        __threadfence(); // The block's stores must be seen before the count is.
        atomicAdd(finished, 1);
    }
}

#endif
