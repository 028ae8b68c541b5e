/**
 * @file
 * Splits the N stages into as few trips through global memory as the card allows.
 *
 * H_(a+b) = (H_a ⊗ I)(I ⊗ H_b): a pass over rows does the low index bits, and each pass over
 * columns does the next few, in place in the output. Every pass costs about one copy.
 */
#include "passes.h"
#include "tile.cuh"

#include <stdint.h>

// Tiles of 16, 64 and 128 KiB. Two blocks of the middle size share an SM, so one computes while
// the other waits for memory; the large size is used only where it saves a pass.
enum { SMALL_TILE = 12, USUAL_TILE = 14, LARGE_TILE = 15 };

/** A column tile has two windows, which leaves runs of at least 128 bytes. */
static int column_bits(int tile_bits)
{
    return 2 * window_bits(tile_bits);
}

/** The stages that the passes after this one can take over, with tiles of one size. */
static int reach(int column_passes, int tile_bits)
{
    return column_passes * column_bits(tile_bits);
}

template <int TileBits, tile_kind Kind> static bool launch(const pass &p, cudaStream_t stream)
{
    const auto kernel = transform_tiles<TileBits, Kind>;
    const unsigned tiles = (p.count + (1 << TileBits) - 1) >> TileBits;
    const int shared_bytes = sizeof(float) << TileBits;

    // A block gets more than 48 KiB only if it asks.
    if (cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes))
        return false;
    kernel<<<tiles, threads_per_tile(TileBits), shared_bytes, stream>>>(p);
    return cudaPeekAtLastError() == cudaSuccess;
}

/** Transforms index bits 0 to `bits` - 1. Short vectors share a tile. */
static bool launch_rows(pass p, int bits, cudaStream_t stream)
{
    p.stages = (1u << bits) - 1;
    if (bits <= SMALL_TILE)
        return launch<SMALL_TILE, ROWS>(p, stream);
    if (bits <= USUAL_TILE)
        return launch<USUAL_TILE, ROWS>(p, stream);
    return launch<LARGE_TILE, ROWS>(p, stream);
}

/** Transforms `bits` index bits from `first` up. They are the tile's top bits; the rest is run. */
static bool launch_columns(pass p, int first, int bits, cudaStream_t stream)
{
    const bool large = bits > column_bits(USUAL_TILE);

    p.run_bits = (large ? LARGE_TILE : USUAL_TILE) - bits;
    p.stride_bits = first;
    p.stages = ((1u << bits) - 1) << p.run_bits;
    return large ? launch<LARGE_TILE, COLUMNS>(p, stream) : launch<USUAL_TILE, COLUMNS>(p, stream);
}

bool fwt_queue_passes(const float *x, float *y, int n, size_t batch, float scale,
                      cudaStream_t stream)
{
    int device, shared_limit;

    if (cudaGetDevice(&device) ||
        cudaDeviceGetAttribute(&shared_limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, device))
        return false;

    const int largest = shared_limit >= (int)sizeof(float) << LARGE_TILE ? LARGE_TILE : USUAL_TILE;
    int column_passes = 0;
    while (largest + reach(column_passes, largest) < n)
        column_passes++;

    // Rows take the large tile before columns do: it costs them nothing in run length.
    const bool usual_is_enough = USUAL_TILE + reach(column_passes, USUAL_TILE) >= n;
    int done = min(n, usual_is_enough ? USUAL_TILE : largest);

    pass p = {};
    p.x = x;
    p.y = y;
    p.count = batch << n;
    p.scale = scale;
    p.aligned = ((uintptr_t)x | (uintptr_t)y) % sizeof(float4) == 0;
    if (!launch_rows(p, done, stream))
        return false;

    p.x = y;
    p.scale = 1.0f;
    p.aligned = (uintptr_t)y % sizeof(float4) == 0;
    for (; column_passes > 0; column_passes--) {
        const int bits = (n - done) / column_passes;

        if (!launch_columns(p, done, bits, stream))
            return false;
        done += bits;
    }
    return true;
}
