/**
 * @file
 * The fence, the commit and the wait that go round `wgmma`, the Tensor Core instruction that four
 * warps start together and that runs while they go on. All 128 threads of such a *warpgroup* must
 * make each call. The lesson of day18/hopper explains them, and the PTX manual has them under
 * "Asynchronous Warpgroup Level Matrix Multiply-Accumulate Instructions".
 *
 * Only compute capability 9.0 has `wgmma`, and only in code that is compiled for the target
 * `sm_90a`. The course chooses that target for every step that itself includes this header.
 */
#ifndef KERNELS_WGMMA_CUH
#define KERNELS_WGMMA_CUH

#include "kernels/tma.cuh"

/** For a step's `needs`. */
#define HOPPER_WGMMA      \
    {                     \
        90, "wgmma", true \
    }

// The course skips a step that uses these on any other card, but the step must compile for it.
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#define ONLY_ON_HOPPER(...) asm volatile(__VA_ARGS__ : "memory")
#else
#define ONLY_ON_HOPPER(...) __trap()
#endif

enum { WARPGROUP_WARPS = 4, WARPGROUP_THREADS = 128 };

/**
 * Runs no instruction, but keeps the compiler from moving any use of the sums past this place. The
 * compiler believes that a `wgmma` has finished as soon as it has started.
 */
template <int Count> static __device__ void pin_registers(float (&sum)[Count])
{
#pragma unroll
    for (int i = 0; i < Count; i++)
        asm volatile("" : "+f"(sum[i]) : : "memory");
}

/**
 * Comes before a warpgroup's first `wgmma`, and between any other access to the registers of a
 * `wgmma` and that `wgmma`. PTX manual: "wgmma.fence".
 */
static inline __device__ void wgmma_fence(void)
{
    ONLY_ON_HOPPER("wgmma.fence.sync.aligned;" : :);
}

/** Makes one batch of each `wgmma` since the last batch. PTX manual: "wgmma.commit_group". */
static inline __device__ void wgmma_commit(void)
{
    ONLY_ON_HOPPER("wgmma.commit_group.sync.aligned;" : :);
}

/**
 * Waits until this warp's batches, except for the `Newest` last ones, have read their tiles and
 * written their sums. Call pin_registers() before you use the sums. PTX manual: "wgmma.wait_group".
 */
template <int Newest> static __device__ void wgmma_wait(void)
{
    ONLY_ON_HOPPER("wgmma.wait_group.sync.aligned %0;" : : "n"(Newest));
}

#endif
