/**
 * @file
 * The `mbarrier`: a barrier in shared memory at which arriving and waiting are separate calls, and
 * which can wait for bytes as well as for threads. It needs compute capability 9.0.
 *
 * An mbarrier goes through *phases*, numbered from 0. A phase is complete when all its arrivals
 * have been made and all the bytes that were announced have landed. The next phase then begins by
 * itself. The lesson of day18/hopper explains this, and the PTX manual has it under "Parallel
 * Synchronization and Communication Instructions: mbarrier".
 */
#ifndef KERNELS_MBARRIER_CUH
#define KERNELS_MBARRIER_CUH

#include "kernels/async_tiles.cuh"

#include <stdint.h>

// The course skips a step that uses these on an older card, but the step must compile for it.
#if __CUDA_ARCH__ >= 900
#define FROM_HOPPER_ON(...) asm volatile(__VA_ARGS__ : "memory")
#else
#define FROM_HOPPER_ON(...) __trap()
#endif

/** An mbarrier must lie in shared memory, and only the functions below may touch it. */
struct mbarrier {
    uint64_t state;
};

/**
 * One thread calls this. Each phase will then take `arrivals` arrivals. Before TMA uses the
 * mbarrier, that thread must call fence_proxy_async(), and before other threads use it the block
 * must pass a barrier. PTX manual: "mbarrier.init".
 */
static inline __device__ void mbarrier_init(mbarrier *barrier, unsigned arrivals)
{
    FROM_HOPPER_ON("mbarrier.init.shared::cta.b64 [%0], %1;"
                   :
                   : "r"(shared_address(barrier)), "r"(arrivals));
}

/** Makes one arrival, and does not wait. PTX manual: "mbarrier.arrive". */
static inline __device__ void mbarrier_arrive(mbarrier *barrier)
{
    FROM_HOPPER_ON("mbarrier.arrive.shared::cta.b64 _, [%0];" : : "r"(shared_address(barrier)));
}

/**
 * Announces that this phase also waits for `bytes` bytes from TMA, and makes one arrival.
 * PTX manual: "mbarrier.arrive", with `.expect_tx`.
 */
static inline __device__ void mbarrier_arrive_and_expect(mbarrier *barrier, unsigned bytes)
{
    FROM_HOPPER_ON("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;"
                   :
                   : "r"(shared_address(barrier)), "r"(bytes));
}

/**
 * Waits until the phase with the number `phase` is complete. The hardware compares only the
 * number's lowest bit, its *parity*, so the phase must be the current one or the one just before.
 * PTX manual: "mbarrier.test_wait/mbarrier.try_wait".
 */
static inline __device__ void mbarrier_wait(mbarrier *barrier, unsigned phase)
{
    unsigned is_complete = 0;

    while (!is_complete) // Each try sleeps until the phase is complete or a time limit has passed.
        FROM_HOPPER_ON("{ .reg .pred complete;"
                       "  mbarrier.try_wait.parity.shared::cta.b64 complete, [%1], %2;"
                       "  selp.u32 %0, 1, 0, complete; }"
                       : "=r"(is_complete)
                       : "r"(shared_address(barrier)), "r"(phase % 2));
}

#endif
