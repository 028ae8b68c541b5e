/**
 * @file
 * The wgmma kernel. Start with wgmma_pass.h. This file is compiled only for `sm_90a`.
 *
 * A thread block makes W once, and takes several tiles, which TMA brings into a ring of buffers.
 * Except with `pre` or ::TO_WHOLE_BLOCKS, no barrier holds the warpgroups together. So they
 * drift apart, and one runs its butterflies while the Tensor Cores work for another.
 */
#include "endings.cuh"
#include "pre.cuh"

enum { MOST_BOXES = MOST_TERMS * 2 / MOST_PANEL_ROW_BYTES };

struct header {
    /**
     * A phase of `full` ends when TMA has filled its buffer, and one of `empty` when every warp has
     * read the buffer.
     */
    mbarrier full[MAX_BUFFERS], empty[MAX_BUFFERS];
    amax_tables amax;
};

/** The number of the tile that this thread block takes in that turn. */
static __device__ unsigned tile_in_turn(const wgmma_pass &w, unsigned turn)
{
    return blockIdx.x * w.tiles_to_next_block + turn * w.tiles_to_next_turn;
}

/** Starts to copy the tile of that turn into a buffer. One thread calls this. */
static __device__ void fetch(char *buffer, mbarrier &full, const CUtensorMap *input,
                             const wgmma_pass &w, unsigned turn)
{
    full.arrive_and_expect(w.tile_bytes);
#pragma unroll
    for (unsigned box = 0; box < MOST_BOXES; box++)
        if (box < w.boxes)
            tma_load(buffer + box * w.panel_bytes, input, box * w.panel_row_bytes / 2,
                     tile_in_turn(w, turn) * w.blocks_in_tile, &full);
}

template <class T, bool IsDense, wgmma_ending Ending>
static __global__ void
    __launch_bounds__((IsDense ? MAX_DENSE_WARPGROUPS : MAX_WARPGROUPS) * WARPGROUP_THREADS, 1)
        wgmma_rows(const __grid_constant__ CUtensorMap input, const __grid_constant__ row_pass p,
                   const __grid_constant__ wgmma_pass w)
{
    extern __shared__ __align__(WGMMA_HEADER_BYTES) char bytes[];
    header &shared = *(header *)bytes;
    char *buffers = bytes + WGMMA_HEADER_BYTES, *widened = buffers + w.buffers * w.tile_bytes;
    const auto has_turn = [&](unsigned turn) {
        return turn < w.turns && tile_in_turn(w, turn) < p.tiles;
    };
    // The last warp refills the buffers. It has the fewest rows to finish, so it can best afford to
    // wait for the others.
    const bool is_last_warp = warp_number() == blockDim.x / 32 - 1;
    const bool is_fetcher = threadIdx.x == blockDim.x - 32;
    const auto start_fetching = [&] {
        wait_for_earlier_kernel();
#pragma unroll
        for (unsigned i = 0; i < MAX_BUFFERS; i++)
            if (is_fetcher && i < w.buffers && has_turn(i))
                fetch(buffers + i * w.tile_bytes, shared.full[i], &input, w, i);
    };

    if (is_fetcher) {
        prefetch_tensor_map(&input);
        for (unsigned i = 0; i < MAX_BUFFERS; i++) {
            shared.full[i].init(1);
            shared.empty[i].init(blockDim.x / 32);
        }
        fence_proxy_async();
    }
    if (Ending == TO_WHOLE_BLOCKS && threadIdx.x < AMAX_TABLES * MOST_BLOCKS)
        shared.amax[threadIdx.x / MOST_BLOCKS][threadIdx.x % MOST_BLOCKS] = 0;
    if (!w.makes_w_early)
        start_fetching();
    make_w<T, IsDense>(widened, p, w);
    fence_proxy_async();
    __syncthreads();

    for (unsigned turn = 0, i = 0, parity = 0; has_turn(turn); turn++) {
        const row_tile t = blocks_at(w, tile_in_turn(w, turn));
        product_share<IsDense> mine[HALVES] = {{p, w, t, seat_of<IsDense>(w, 0)},
                                               {p, w, t, seat_of<IsDense>(w, 1)}};
        char *buffer = buffers + i * w.tile_bytes;
        bool is_in_range = true;
        float sum[SUMS];

        // A thread block that makes W early has only one turn, so this runs once. It stands inside
        // the loop so that the code which the compiler hoists out of the loop also runs before the
        // wait for the previous kernel.
        if (w.makes_w_early)
            start_fetching();
        if (p.pre.values == NULL)
            shared.full[i].wait(parity);
        else if (w.tile_bytes <= PACKS_IN_THREAD / 2 * sizeof(uint4) * blockDim.x)
            is_in_range =
                apply_pre<T, PACKS_IN_THREAD / 2>(p, w, t, (uint4 *)buffer, shared.full[i], parity);
        else
            is_in_range =
                apply_pre<T, PACKS_IN_THREAD>(p, w, t, (uint4 *)buffer, shared.full[i], parity);
        if (!std::is_same_v<T, __half> || is_in_range)
            multiply_tile<T, IsDense>(sum, w, buffer, widened);
        else
            multiply_range_by_range<IsDense>(sum, p, w, t, buffer, widened);

        if (has_turn(turn + w.buffers)) {
            __syncwarp();
            if (threadIdx.x % 32 == 0)
                shared.empty[i].arrive();
            if (is_last_warp)
                shared.empty[i].wait(parity);
            if (is_fetcher)
                fetch(buffer, shared.full[i], &input, w, turn + w.buffers);
        }
        deal_sums(mine, sum);
        if constexpr (Ending == TO_WHOLE_BLOCKS)
            store_whole_blocks<T>(mine, shared.amax, turn);
        else
            store_halves<T, Ending>(mine);
        if (++i == w.buffers)
            i = 0, parity ^= 1;
    }
}

template <class T> static const void *kernel_for(bool is_dense, wgmma_ending ending)
{
    switch (ending) {
    case TO_FLOATS:
        return (const void *)(is_dense ? wgmma_rows<T, true, TO_FLOATS>
                                       : wgmma_rows<T, false, TO_FLOATS>);
    case TO_SHORT_GROUPS:
        return (const void *)(is_dense ? wgmma_rows<T, true, TO_SHORT_GROUPS>
                                       : wgmma_rows<T, false, TO_SHORT_GROUPS>);
    default: return (const void *)wgmma_rows<T, false, TO_WHOLE_BLOCKS>;
    }
}

const void *fwt_wgmma_kernel(bool is_bfloat16, bool is_dense, wgmma_ending ending)
{
    return (is_bfloat16 ? kernel_for<__nv_bfloat16> : kernel_for<__half>)(is_dense, ending);
}
