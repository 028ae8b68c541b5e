/**
 * @file
 * The instructions of compute capability 9.0 that the wgmma kernel uses. The lesson of day18/hopper
 * explains them, and each comment names its section of the PTX manual.
 */
#ifndef FWT_WGMMA_INSTRUCTIONS_CUH
#define FWT_WGMMA_INSTRUCTIONS_CUH

#include "../row_kernels/packs.cuh"
#include "../wgmma_pass.h"

#include <cuda.h>

/** The sums of one `wgmma` that each thread gets. */
constexpr int SUMS = WGMMA_ROWS * WGMMA_COLUMNS / WARPGROUP_THREADS;

/** The warp's number in its block. The shuffle tells the compiler that all lanes have the same. */
static inline __device__ unsigned warp_number()
{
    return __shfl_sync(ALL_LANES, threadIdx.x / 32, 0);
}

static inline __device__ unsigned shared_address(const void *pointer)
{
    return __cvta_generic_to_shared(pointer);
}

/** PTX manual: "mbarrier". */
struct mbarrier {
    uint64_t state;

    __device__ void init(unsigned arrivals)
    {
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(this)),
                     "r"(arrivals)
                     : "memory");
    }

    __device__ void arrive()
    {
        asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(this))
                     : "memory");
    }

    __device__ void arrive_and_expect(unsigned bytes)
    {
        asm volatile(
            "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
            "r"(bytes)
            : "memory");
    }

    /**
     * Waits until the phase with that parity is complete. All of a warp's lanes call it and leave
     * together, so the compiler need not guard the shuffles that follow against divergence.
     */
    __device__ void wait(unsigned parity)
    {
        unsigned is_complete;

        do
            asm volatile("{ .reg .pred complete;"
                         "  mbarrier.try_wait.parity.shared::cta.b64 complete, [%1], %2;"
                         "  selp.u32 %0, 1, 0, complete; }"
                         : "=r"(is_complete)
                         : "r"(shared_address(this)), "r"(parity)
                         : "memory");
        while (!__all_sync(ALL_LANES, is_complete));
    }
};

/**
 * Waits at the barrier with the warpgroup's number, until the previous warpgroup calls
 * release_next(). This turn is at the Tensor Cores, and is not a turn of ::wgmma_pass. PTX manual:
 * "bar".
 */
static inline __device__ void wait_in_queue(unsigned warpgroup)
{
    asm volatile("bar.sync %0, %1;" ::"r"(warpgroup), "n"(2 * WARPGROUP_THREADS) : "memory");
}

static inline __device__ void release_next(unsigned to_warpgroup)
{
    asm volatile("bar.arrive %0, %1;" ::"r"(to_warpgroup), "n"(2 * WARPGROUP_THREADS) : "memory");
}

/** Lets TMA and `wgmma` see this thread's accesses to shared memory. PTX manual: "Async proxy". */
static inline __device__ void fence_proxy_async()
{
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

/** PTX manual: "prefetch, prefetchu". */
static inline __device__ void prefetch_tensor_map(const CUtensorMap *map)
{
    asm volatile("prefetch.tensormap [%0];" ::"l"(map) : "memory");
}

/**
 * Starts to copy the box that begins in row 0 and column `column` of transform block `block`. What
 * lies outside the array becomes zero. PTX manual: "cp.async.bulk.tensor".
 */
static inline __device__ void tma_load(void *to, const CUtensorMap *map, unsigned column,
                                       unsigned block, mbarrier *landed)
{
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
                 " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(shared_address(to)),
                 "l"(map), "r"(column), "r"(0), "r"(block), "r"(shared_address(landed))
                 : "memory");
}

/**
 * The swizzled offset of a byte in a panel whose rows have `row_bytes`. The function is its own
 * inverse. PTX manual: "Swizzling Modes".
 */
static inline __device__ unsigned swizzled(unsigned byte, unsigned row_bytes)
{
    return byte ^ (byte / 8 & (row_bytes - sizeof(uint4)));
}

/** Tells `wgmma` where an operand lies in shared memory. PTX manual: "Matrix Descriptor Format". */
struct descriptor {
    enum { UNIT = 16, ADDRESS_MASK = 0x3ffff, LEADING_AT = 16, SWIZZLE_AT = 30 };
    unsigned low, high;

    /** The operand lies in swizzled panels of `panel_bytes`, which have `row_bytes` in a row. */
    __device__ descriptor(const void *start, unsigned row_bytes, unsigned panel_bytes)
    {
        // The modes 1, 2 and 3 mean rows of 128, 64 and 32 bytes.
        const unsigned swizzle = 3 - row_bytes / 64;

        low = ((shared_address(start) & ADDRESS_MASK) / UNIT) | (panel_bytes / UNIT << LEADING_AT);
        high = (8 * row_bytes / UNIT) | (swizzle << SWIZZLE_AT);
    }

    __device__ void advance(unsigned bytes)
    {
        low += bytes / UNIT;
    }

    __device__ uint64_t bits() const
    {
        uint64_t both;

        asm("mov.b64 %0, {%1, %2};" : "=l"(both) : "r"(low), "r"(high));
        return both;
    }
};

#define FWT_FOUR(use, i) use(sum[i]), use(sum[i + 1]), use(sum[i + 2]), use(sum[i + 3])
#define FWT_SIXTEEN(use, i) \
    FWT_FOUR(use, i), FWT_FOUR(use, i + 4), FWT_FOUR(use, i + 8), FWT_FOUR(use, i + 12)
#define FWT_WGMMA(type, use)                                                                   \
    asm volatile("wgmma.mma_async.sync.aligned.m64n128k16.f32." type "." type                  \
                 " {%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15,"     \
                 " %16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30," \
                 " %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45," \
                 " %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60," \
                 " %61, %62, %63}, %64, %65, %66, 1, 1, 0, %67;"                               \
                 : FWT_SIXTEEN(use, 0), FWT_SIXTEEN(use, 16), FWT_SIXTEEN(use, 32),            \
                   FWT_SIXTEEN(use, 48)                                                        \
                 : "l"(a.bits()), "l"(b.bits()), "n"((int)Adds), "n"((int)IsBTransposed)       \
                 : "memory")

/**
 * Starts to multiply 64 x 16 elements of `a` by 16 x 128 of `b`. The product is added to the sums,
 * or replaces them. In a *transposed* `b`, neighbours in memory are columns, and not terms. PTX
 * manual: "wgmma.mma_async", "wgmma.fence" and "wgmma.commit_group".
 */
template <class T, bool IsBTransposed, bool Adds>
static __device__ void wgmma(float *sum, descriptor a, descriptor b)
{
    // In a loop of unknown length, the compiler needs a fence and a commit round each instruction.
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    if constexpr (std::is_same_v<T, __half> && Adds)
        FWT_WGMMA("f16", "+f");
    else if constexpr (std::is_same_v<T, __half>)
        FWT_WGMMA("f16", "=f");
    else if constexpr (Adds)
        FWT_WGMMA("bf16", "+f");
    else
        FWT_WGMMA("bf16", "=f");
    asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
}

/**
 * The compiler believes that a `wgmma` writes its sums as it is issued. This keeps it from moving
 * any use of the sums across the call.
 */
static inline __device__ void pin_registers(float *sum)
{
#pragma unroll
    for (int i = 0; i < SUMS; i++)
        asm volatile("" : "+f"(sum[i]) : : "memory");
}

/**
 * Waits until every `wgmma` has read its operands and written its sums. PTX manual:
 * "wgmma.wait_group".
 */
static inline __device__ void wait_for_wgmmas(float *sum)
{
    asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
    pin_registers(sum);
}

#endif
