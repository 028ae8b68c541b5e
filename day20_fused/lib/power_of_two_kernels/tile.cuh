/**
 * @file
 * The one body behind every kernel: a block, or a cluster, transforms one tile.
 *
 * Start with sizes.cuh, which says what a window and a round are.
 */
#ifndef FWT_TILE_CUH
#define FWT_TILE_CUH

#include "butterflies.cuh"
#include "cursor.cuh"
#include "exchange.cuh"
#include "headroom.cuh"

/** Runs the stages of all bits outside a pack. `stages` is a mask over the index of a pack. */
template <class S>
static __device__ void rounds(typename S::sum *v, unsigned stages, unsigned thread)
{
#pragma unroll
    for (int round = 0; round <= S::EXCHANGES; round++) {
        const int window = S::window(round);
        const unsigned mine = (stages >> window) & (S::SLOTS - 1);

        stages -= mine << window;
        if (round > 0 && round < S::EXCHANGES && mine == 0)
            continue;
        if (round > 0)
            get<S>(v, window);
        stages_in_registers<S>(v, S::PACK_BITS, S::WINDOW_BITS, mine);
        if (round == 0 && S::CLUSTER_BITS > 0) {
            if constexpr (ARCH >= 90) // Before sm_90, cluster instructions do not compile at all.
                put_in_cluster<S>(v, thread);
        } else if (round < S::EXCHANGES) {
            put<S>(v, window);
        }
    }
}

template <class S, caching Caching>
static __device__ void transform_tile(const pass &p, unsigned tile)
{
    constexpr bool is_narrow = sizeof(typename S::scalar) == 2;
    constexpr bool is_half = std::is_same_v<typename S::scalar, __half>;
    const unsigned thread = blockIdx.x % (1 << S::CLUSTER_BITS) * S::THREADS + threadIdx.x;
    const cursor<S> from = cursor_at<S>(p, FROM, tile, index_of<S>(thread, S::FIRST, 0));
    unsigned stages = stages_of<S>(p);
    piece<S> pieces[PIECES<S>];
    typename S::sum v[S::HELD];

    __builtin_assume(threadIdx.x < S::THREADS);
    if constexpr (S::CLUSTER_BITS > 0)
        tell_cluster_of_start();
    // With programmatic dependent launch, the previous kernel may still be running. Wait for it
    // before the first load, and let the next kernel start early in its turn.
    if constexpr (ARCH >= 90 && Caching == KEEPS_ALL)
        asm volatile("griddepcontrol.wait;\n griddepcontrol.launch_dependents;" ::: "memory");
    load<Caching>(pieces, from);
    if (S::LAYOUT != SHORT_VECTORS && p.ahead > 0 && tile + p.ahead < p.tiles)
        prefetch<S>(p, tile + p.ahead, thread);

    if constexpr (S::STARTS_WITH_MMA) {
        widen_with_mma<S>(v, pieces);
        stages &= ~15u;
    } else {
        widen<S>(v, pieces);
        if constexpr (is_half)
            expand<S::HELD>(v, p.knee[FROM]);
    }
    // 16-bit types are scaled before the stages: bfloat16 has all of float32's range, so its
    // unscaled sums could overflow.
    if constexpr (is_narrow)
        multiply<S>(v, (float)p.scale * (S::STARTS_WITH_MMA ? 16 : 1));

    stages_in_registers<S>(v, 0, S::PACK_BITS, stages);
    if constexpr (S::LAYOUT == SHORT_VECTORS)
        stages_across_lanes<S>(v, stages >> S::PACK_BITS);
    rounds<S>(v, stages >> S::PACK_BITS, thread);

    // float32 and float64 are scaled after the stages, so that integer inputs are added exactly.
    if constexpr (std::is_floating_point_v<typename S::scalar>)
        multiply<S>(v, p.scale);
    if constexpr (is_half)
        compress<S::HELD>(v, p.knee[TO]);
    narrow<S>(pieces, v);
    store<Caching>(pieces, cursor_at<S>(p, TO, tile, index_of<S>(thread, S::LAST, 0)));
}

/** Launched with S::THREADS threads. The launch bound is larger only to cap the registers. */
template <class S, int ThreadsPerSm>
static __global__ void __launch_bounds__(ThreadsPerSm, 1) one_pass(const __grid_constant__ pass p)
{
    if constexpr (S::CLUSTER_BITS == 0 || ARCH >= 90)
        transform_tile<S, KEEPS_ALL>(p, blockIdx.x >> S::CLUSTER_BITS);
}

#endif
