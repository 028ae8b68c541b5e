/**
 * @file
 * The instructions that the bugs of TMA and `wgmma` use. They are macros, so that a report names
 * the line that uses them.
 */
#ifndef TESTS_BUGS_HOPPER_CUH
#define TESTS_BUGS_HOPPER_CUH

#include "../bug.cuh"

#include <cuda.h>
#include <stdint.h>

/** A tile is 64 rows of 128 bytes. The tensor in `zeros` is two tiles, one below the other. */
enum { ROWS = 64, ROW_INTS = 32, TILE_INTS = ROWS * ROW_INTS, TILE_BYTES = TILE_INTS * sizeof(int) };
enum { GROUP = 128, ROUNDS = 4 };

#define MAP const __grid_constant__ CUtensorMap map
#define TILE(name) __shared__ __align__(1024) int name[TILE_INTS]
#define AT(pointer) ((unsigned)__cvta_generic_to_shared(pointer))
#define RUN(...) asm volatile(__VA_ARGS__ : "memory")

#define INIT(barrier, count) RUN("mbarrier.init.shared.b64 [%0], %1;" ::"r"(AT(barrier)), "r"(count))
#define ARRIVE(barrier) RUN("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(AT(barrier)))
#define EXPECT(barrier, bytes) RUN("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(AT(barrier)), "r"((int)(bytes)))
#define WAIT(barrier, parity)                                                             \
    RUN("{.reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra " \
        "again;}" ::"r"(AT(barrier)),                                                     \
        "r"(parity))
#define ARRIVE_IN(rank, barrier)                                                           \
    RUN("{.reg .b32 a; mapa.shared::cluster.u32 a, %0, %1; "                               \
        "mbarrier.arrive.release.cluster.shared::cluster.b64 _, [a];}" ::"r"(AT(barrier)), \
        "r"(rank))
#define CLUSTER_SYNC() RUN("barrier.cluster.arrive; barrier.cluster.wait;" ::)

#define LOAD_TEXT "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
#define LOAD(tile, barrier) RUN(LOAD_TEXT " [%0], [%1, {0, 0}], [%2];" ::"r"(AT(tile)), "l"(&map), "r"(AT(barrier)))
#define MULTICAST(tile, barrier, ranks)                                                                             \
    RUN(LOAD_TEXT ".multicast::cluster [%0], [%1, {0, 0}], [%2], %3;" ::"r"(AT(tile)), "l"(&map), "r"(AT(barrier)), \
        "h"((short)(ranks)))
#define STORE(tile, row) \
    RUN("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {0, %1}], [%2];" ::"l"(&map), "r"(row), "r"(AT(tile)))
#define COMMIT_STORES() RUN("cp.async.bulk.commit_group;" ::)
#define AWAIT_READS(newest) RUN("cp.async.bulk.wait_group.read %0;" ::"n"(newest))
#define AWAIT_STORES() RUN("cp.async.bulk.wait_group 0;" ::)
#define PROXY_FENCE() RUN("fence.proxy.async;" ::)

/** With the swizzle of 128 bytes, unless `swizzle` has other bits. */
#define DESCRIPTOR(tile, swizzle) ((AT(tile) & 0x3ffff) >> 4 | 64ULL << 32 | (uint64_t)(swizzle) << 62)
#define PRODUCT_TEXT "wgmma.mma_async.sync.aligned.m64n8k16.f32.bf16.bf16 {%0, %1, %2, %3}, "
#define SUMS(d) "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
#define MULTIPLY_WITH(d, descriptor) RUN(PRODUCT_TEXT "%4, %4, 1, 1, 1, 0, 0;" : SUMS(d) : "l"(descriptor))
#define MULTIPLY(d, tile) MULTIPLY_WITH(d, DESCRIPTOR(tile, 1))
#define MULTIPLY_REGISTER(d, a, tile) \
    RUN(PRODUCT_TEXT "{%4, %4, %4, %4}, %5, 1, 1, 1, 0;" : SUMS(d) : "r"(a), "l"(DESCRIPTOR(tile, 1)))
#define FENCE() RUN("wgmma.fence.sync.aligned;" ::)
#define COMMIT() RUN("wgmma.commit_group.sync.aligned;" ::)
#define AWAIT_SUMS(d, newest) RUN("wgmma.wait_group.sync.aligned %4;" : SUMS(d) : "n"(newest))
#define WHOLE_PRODUCT(d, tile) \
    FENCE();                   \
    MULTIPLY(d, tile);         \
    COMMIT();                  \
    AWAIT_SUMS(d, 0)

/** The threads write the whole tile. */
#define FILL(tile)                                  \
    for (int i = T; i < TILE_INTS; i += blockDim.x) \
    tile[i] = i % 64 + blockDim.x

/** Results go behind the tensor's first tile, which is all that the loads read. */
#define KEEP(value) out[TILE_INTS + blockIdx.x * blockDim.x + T] = (int)(value)

static __device__ void set_up(uint64_t *barrier, int count)
{
    if (T == 0)
        INIT(barrier, count);
    PROXY_FENCE();
    __syncthreads();
}

static inline CUtensorMap tile_map(CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_128B,
                                   cuuint64_t pitch = ROW_INTS * sizeof(int))
{
    const cuuint64_t sizes[] = {ROW_INTS, 2 * ROWS};
    const cuuint32_t box[] = {ROW_INTS, ROWS}, steps[] = {1, 1};
    decltype(&cuTensorMapEncodeTiled) encode;
    CUtensorMap map = {};

    cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", (void **)&encode, 12000, cudaEnableDefault);
    encode(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, zeros, sizes, &pitch, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
           CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
    return map;
}

/** Defines a bug whose program is one launch of the kernel that follows. */
#define KERNEL_BUG(name, threads)                                       \
    template <bool Cured> __global__ void name##_kernel(MAP, int *out); \
    BUG(name)                                                           \
    {                                                                   \
        VERSION(name##_kernel)<<<1, threads>>>(tile_map(), zeros);      \
    }                                                                   \
    template <bool Cured> __global__ void name##_kernel(MAP, int *out)

/** The same with a cluster of two blocks. */
#define CLUSTER_BUG(name, threads)                                                                \
    template <bool Cured> __global__ void __cluster_dims__(2, 1, 1) name##_kernel(MAP, int *out); \
    BUG(name)                                                                                     \
    {                                                                                             \
        VERSION(name##_kernel)<<<2, threads>>>(tile_map(), zeros);                                \
    }                                                                                             \
    template <bool Cured> __global__ void __cluster_dims__(2, 1, 1) name##_kernel(MAP, int *out)

#endif
