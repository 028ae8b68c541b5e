/**
 * @file
 * One block transforms one tile, in rounds of butterflies that stay in registers.
 *
 * Think in index bits. Stage s pairs the elements whose indices differ in bit s, and the stages
 * may run in any order. A thread that holds 2^K float4 owns K + 2 bits of the tile's index: the two
 * inside a float4, and a window of K more. Its thread index fills the rest:
 *
 *     tile index = | thread, high part | window: the slot | thread, low part | x y z w |
 *
 * It runs the stages of the bits that it owns without talking to anyone. Then the block trades
 * float4 through shared memory, which moves the window. Three windows cover a tile.
 */
#ifndef FWT_TILE_CUH
#define FWT_TILE_CUH

#include <stddef.h>

/** Whether a tile is one stretch of the array, or runs that lie a stride apart. */
enum tile_kind { ROWS, COLUMNS };

/** One trip of the whole array through the SMs. */
struct pass {
    const float *x;
    float *y;
    size_t count;    /**< Elements in the array. The last tile of rows may reach past it. */
    unsigned stages; /**< A mask of the tile's index bits to transform. */
    int run_bits;    /**< COLUMNS: 2^run_bits elements of a tile lie side by side... */
    int stride_bits; /**< ...and the next run starts 2^stride_bits elements further on. */
    float scale;
    bool aligned; /**< Both arrays allow float4 accesses. */
};

/** The index bits that a thread owns: 32 float4 in the largest tile, else 16. */
__host__ __device__ constexpr int window_bits(int tile_bits)
{
    return tile_bits == 15 ? 5 : 4;
}

__host__ __device__ constexpr int threads_per_tile(int tile_bits)
{
    return 1 << (tile_bits - 2 - window_bits(tile_bits));
}

/** Leaves a thread twice the registers that its data needs. One more block would make it spill. */
__host__ __device__ constexpr int blocks_per_sm(int tile_bits)
{
    return 1 << (15 - tile_bits);
}

/** This thread's part of a tile index, when the window of K bits starts at bit `window`. */
template <int K> static __device__ unsigned thread_part(int window)
{
    const unsigned index = threadIdx.x << 2;
    const unsigned below = index & ((1u << window) - 1);

    return (index - below) << K | below;
}

/** Where the block's tile starts in the array. Its number fills the bits that the tile lacks. */
template <int TileBits, tile_kind Kind> static __device__ size_t tile_origin(const pass &p)
{
    if constexpr (Kind == ROWS)
        return (size_t)blockIdx.x << TileBits;
    const size_t column = (size_t)blockIdx.x << p.run_bits;
    const size_t below = column & (((size_t)1 << p.stride_bits) - 1);

    return (column - below) << (TileBits - p.run_bits) | below;
}

/** How far a tile index lies from the tile's origin. Separate bits of an index simply add up. */
template <tile_kind Kind> static __device__ size_t array_offset(const pass &p, unsigned index)
{
    if constexpr (Kind == ROWS)
        return index;
    return (size_t)(index >> p.run_bits) << p.stride_bits | (index & ((1u << p.run_bits) - 1));
}

static __device__ void unpack(float *v, float4 quad)
{
    v[0] = quad.x;
    v[1] = quad.y;
    v[2] = quad.z;
    v[3] = quad.w;
}

static __device__ float4 pack(const float *v)
{
    return make_float4(v[0], v[1], v[2], v[3]);
}

/** A `whole` tile moves as float4. Any other goes an element at a time, up to the array's end. */
template <int K, tile_kind Kind>
static __device__ void load(float *v, const pass &p, size_t origin, int window, bool whole)
{
    const size_t first = origin + array_offset<Kind>(p, thread_part<K>(window));

    if (whole) {
#pragma unroll
        for (int slot = 0; slot < 1 << K; slot++)
            unpack(v + 4 * slot,
                   *(const float4 *)&p.x[first + array_offset<Kind>(p, slot << window)]);
    } else {
#pragma unroll
        for (int r = 0; r < 4 << K; r++) {
            const size_t i = first + array_offset<Kind>(p, r / 4 << window) + r % 4;
            v[r] = Kind == COLUMNS || i < p.count ? p.x[i] : 0.0f;
        }
    }
}

template <int K, tile_kind Kind>
static __device__ void store(const float *v, const pass &p, size_t origin, int window, bool whole)
{
    const size_t first = origin + array_offset<Kind>(p, thread_part<K>(window));

    if (whole) {
#pragma unroll
        for (int slot = 0; slot < 1 << K; slot++)
            *(float4 *)&p.y[first + array_offset<Kind>(p, slot << window)] = pack(v + 4 * slot);
    } else {
#pragma unroll
        for (int r = 0; r < 4 << K; r++) {
            const size_t i = first + array_offset<Kind>(p, r / 4 << window) + r % 4;
            if (Kind == COLUMNS || i < p.count)
                p.y[i] = v[r];
        }
    }
}

/** Runs those of `stages` whose bit this thread owns, and returns the ones that are left. */
template <int K> static __device__ unsigned butterflies(float *v, int window, unsigned stages)
{
#pragma unroll
    for (int owned = 0; owned < K + 2; owned++) {
        const unsigned stage = 1u << (owned < 2 ? owned : window + owned - 2);

        if (stages & stage) { // The same for every thread, so no warp diverges.
#pragma unroll
            for (int r = 0; r < 4 << K; r++) {
                if (!(r & 1 << owned)) {
                    const float a = v[r], b = v[r | 1 << owned];
                    v[r] = a + b;
                    v[r | 1 << owned] = a - b;
                }
            }
        }
        stages &= ~stage;
    }
    return stages;
}

/**
 * Where a tile index lives in shared memory, counted in float4.
 *
 * Eight lanes move their float4 together and must cover all 32 banks. With the window at the
 * bottom they are 2^K float4 apart, all in the same four banks; the XOR spreads them out.
 */
template <int K> static __device__ unsigned swizzle(unsigned index)
{
    const unsigned quad = index >> 2;

    return quad ^ (quad >> K & 7);
}

/** Moves the window. A thread overwrites only what it read last time: one barrier is enough. */
template <int K> static __device__ void exchange(float *v, int from, int to)
{
    extern __shared__ float4 tile[];

#pragma unroll
    for (int slot = 0; slot < 1 << K; slot++)
        tile[swizzle<K>(thread_part<K>(from)) ^ swizzle<K>(slot << from)] = pack(v + 4 * slot);
    __syncthreads();
#pragma unroll
    for (int slot = 0; slot < 1 << K; slot++)
        unpack(v + 4 * slot, tile[swizzle<K>(thread_part<K>(to)) ^ swizzle<K>(slot << to)]);
}

/**
 * The first and last windows sit above bit 4, so that neighbouring lanes read and write whole
 * 128-byte lines. Rows visit the bottom window in between; columns have no stages down there.
 */
template <int TileBits, tile_kind Kind>
static __global__ void __launch_bounds__(threads_per_tile(TileBits), blocks_per_sm(TileBits))
    transform_tiles(const pass p)
{
    constexpr int K = window_bits(TileBits);
    constexpr int top = TileBits - K, bottom = 2, middle = Kind == ROWS ? bottom + K : top - K;
    const size_t origin = tile_origin<TileBits, Kind>(p);
    const bool whole = p.aligned && (Kind == COLUMNS || origin + (1 << TileBits) <= p.count);
    float v[4 << K];

    load<K, Kind>(v, p, origin, top, whole);
    unsigned stages = butterflies<K>(v, top, Kind == ROWS ? p.stages : p.stages & ~3u);
    if constexpr (Kind == ROWS) {
        exchange<K>(v, top, bottom);
        stages = butterflies<K>(v, bottom, stages);
    }
    exchange<K>(v, Kind == ROWS ? bottom : top, middle);
    butterflies<K>(v, middle, stages);

#pragma unroll
    for (int r = 0; r < 4 << K; r++)
        v[r] *= p.scale;
    store<K, Kind>(v, p, origin, middle, whole);
}

#endif
