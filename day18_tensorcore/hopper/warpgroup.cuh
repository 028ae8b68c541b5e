/**
 * @file
 * The instructions of a warpgroup that the `hopper` track uses: two shapes of `wgmma`, and
 * `setmaxnreg`. All 128 threads of the warpgroup must make each call.
 */
#ifndef HOPPER_WARPGROUP_CUH
#define HOPPER_WARPGROUP_CUH

#include "kernels/wgmma.cuh"

/** One `wgmma` has 64 rows of sums, 16 for each warp. */
enum { WGMMA_ROWS = 64 };

// An asm statement must name each register. These macros list 8 and 64 of them.
#define SUMS_8(d)                                                                       \
    "+f"((d)[0]), "+f"((d)[1]), "+f"((d)[2]), "+f"((d)[3]), "+f"((d)[4]), "+f"((d)[5]), \
        "+f"((d)[6]), "+f"((d)[7])
#define SUMS_64(d)                                                                    \
    SUMS_8(d), SUMS_8((d) + 8), SUMS_8((d) + 16), SUMS_8((d) + 24), SUMS_8((d) + 32), \
        SUMS_8((d) + 40), SUMS_8((d) + 48), SUMS_8((d) + 56)
#define OPERANDS_0_TO_63                                                               \
    "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "           \
    "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, " \
    "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, " \
    "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63"
#define OPERANDS_64_TO_127                                                                         \
    "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, "             \
    "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, "             \
    "%96, %97, %98, %99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, " \
    "%112, %113, %114, %115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, "   \
    "%127"

/** After the descriptors: add to the sums; negate neither A nor B; transpose neither. */
#define PLAIN_PRODUCT "1, 1, 1, 0, 0;"

/**
 * Starts D += A B, where A is 64 x 16, B is 16 x 128, and `a` and `b` are their descriptors. Warp w
 * of the warpgroup has the rows from 16w on, and `sum[4 * j]` to `sum[4 * j + 3]` are a lane's part
 * of that warp's fragment j. PTX manual: "wgmma.mma_async", and "Register Fragments" before it.
 */
static inline __device__ void wgmma(float (&sum)[64], uint64_t a, uint64_t b)
{
    ONLY_ON_HOPPER("wgmma.mma_async.sync.aligned.m64n128k16.f32.bf16.bf16 "
                   "{" OPERANDS_0_TO_63 "}, %64, %65, " PLAIN_PRODUCT
                   : SUMS_64(sum)
                   : "l"(a), "l"(b));
}

/** The same, where B is 16 x 256. */
static inline __device__ void wgmma(float (&sum)[128], uint64_t a, uint64_t b)
{
    ONLY_ON_HOPPER("wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 "
                   "{" OPERANDS_0_TO_63 ", " OPERANDS_64_TO_127 "}, %128, %129, " PLAIN_PRODUCT
                   : SUMS_64(sum), SUMS_64(sum + 64)
                   : "l"(a), "l"(b));
}

/**
 * Each thread keeps only `Count` registers, a multiple of 8 from 24 on, and gives the others to the
 * block. PTX manual: "setmaxnreg".
 */
template <int Count> static __device__ void lower_registers_to(void)
{
    ONLY_ON_HOPPER("setmaxnreg.dec.sync.aligned.u32 %0;" : : "n"(Count));
}

/** Waits until the block has enough spare registers for each thread to have `Count`. */
template <int Count> static __device__ void raise_registers_to(void)
{
    ONLY_ON_HOPPER("setmaxnreg.inc.sync.aligned.u32 %0;" : : "n"(Count));
}

#endif
