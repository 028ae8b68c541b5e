/**
 * @file
 * What the blocks of a *cluster* can do together: pass a barrier, arrive at each other's mbarriers,
 * and receive the same box from TMA. A block's *rank* is its number in its cluster.
 */
#ifndef HOPPER_CLUSTER_CUH
#define HOPPER_CLUSTER_CUH

#include "kernels/wgmma.cuh"

/** Like `__syncthreads()`, for all threads of the cluster. PTX manual: "barrier.cluster". */
static inline __device__ void cluster_sync(void)
{
    FROM_HOPPER_ON("barrier.cluster.arrive; barrier.cluster.wait;" : :);
}

// An ordinary release to another block waits for global memory too, which costs a GEMM a third of
// its speed. Since CUDA 12.8 a fence can be restricted to the block's shared memory. PTX manual:
// "membar/fence".
#if CUDART_VERSION >= 12080
#define RELEASE_AND_ARRIVE \
    "fence.release.sync_restrict::shared::cta.cluster; mbarrier.arrive.relaxed"
#else
#define RELEASE_AND_ARRIVE "mbarrier.arrive.release"
#endif

/**
 * Makes one arrival in the block of that rank, at the mbarrier that lies where `barrier` lies in
 * this block. It comes after this thread's accesses to its own block's shared memory. PTX manual:
 * "mapa", and "mbarrier.arrive".
 */
static inline __device__ void cluster_arrive(mbarrier *barrier, unsigned rank)
{
    FROM_HOPPER_ON("{ .reg .b32 remote;"
                   "  mapa.shared::cluster.u32 remote, %0, %1;" RELEASE_AND_ARRIVE
                   ".cluster.shared::cluster.b64 _, [remote]; }"
                   :
                   : "r"(shared_address(barrier)), "r"(rank));
}

/** Like mbarrier_wait(), for an mbarrier of this block that other blocks arrive at or send to. */
static inline __device__ void cluster_wait(mbarrier *barrier, unsigned phase)
{
    unsigned is_complete = 0;

    while (!is_complete)
        FROM_HOPPER_ON(
            "{ .reg .pred complete;"
            "  mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 complete, [%1], %2;"
            "  selp.u32 %0, 1, 0, complete; }"
            : "=r"(is_complete)
            : "r"(shared_address(barrier)), "r"(phase % 2));
}

/**
 * Like tma_load(), but the box is read once and lands in each block whose rank's bit is set in
 * `ranks`. In each of them it lands at the place of `to`, and counts towards the mbarrier at the
 * place of `landed`. PTX manual: "cp.async.bulk.tensor", with `.multicast::cluster`.
 */
static inline __device__ void tma_multicast(void *to, const CUtensorMap *map, int row, int column,
                                            mbarrier *landed, uint16_t ranks)
{
    ONLY_ON_HOPPER("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                   ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;"
                   :
                   : "r"(shared_address(to)), "l"(map), "r"(column), "r"(row),
                     "r"(shared_address(landed)), "h"(ranks));
}

/** Goes before a kernel's name, and makes each `blocks` neighbours along x one cluster. */
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
#define IN_CLUSTERS_OF(blocks) __cluster_dims__(blocks, 1, 1)
#else
#define IN_CLUSTERS_OF(blocks) // An older card has no clusters, and the course skips the step.
#endif

#endif
