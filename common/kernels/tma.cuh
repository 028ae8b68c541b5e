/**
 * @file
 * The Tensor Memory Accelerator (TMA), which copies a *box*, a rectangle of a matrix, between
 * global and shared memory when one thread tells it to. It needs compute capability 9.0.
 *
 * The lesson of day18/hopper explains it. The PTX manual has the layouts under "Tensors", and the
 * copies under "Data Movement and Conversion Instructions: cp.async.bulk.tensor".
 */
#ifndef KERNELS_TMA_CUH
#define KERNELS_TMA_CUH

#include "kernels/mbarrier.cuh"
#include "step/cuda_check.h"

#include <cuda.h>
#include <cudaTypedefs.h>

/** For a step's `needs`. */
#define HOPPER_TMA \
    {              \
        90, "TMA"  \
    }

/**
 * The swizzle of 128 bytes: a box's row is 8 pieces of 16 bytes, and piece p of row r lies at place
 * p ^ (r % 8) of that row. The hardware takes r from the address, so a box must start at a multiple
 * of SWIZZLE_BYTES. PTX manual: "Swizzling Modes".
 */
enum { SWIZZLE_ROW_BYTES = 128, SWIZZLE_ROWS = 8 };
enum { SWIZZLE_BYTES = SWIZZLE_ROWS * SWIZZLE_ROW_BYTES };

/** A matrix in global memory, row after row. Its start and its pitch are multiples of 16 bytes. */
struct tma_matrix {
    CUtensorMapDataType type;
    const void *start;
    size_t rows, columns;
    size_t pitch_bytes; /**< From one row to the next. */
};

/** Asks the runtime for the driver's function, so that no program has to link the driver. */
static inline PFN_cuTensorMapEncodeTiled_v12000 find_tensor_map_encoder(void)
{
    void *function = NULL;

#if CUDART_VERSION >= 12050
    CUDA_CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000,
                                                cudaEnableDefault, NULL));
#else
    CUDA_CHECK(
        cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &function, cudaEnableDefault, NULL));
#endif
    CUDA_CHECK(function != NULL ? cudaSuccess : cudaErrorSymbolNotFound);
    return (PFN_cuTensorMapEncodeTiled_v12000)function;
}

/**
 * Makes the *tensor map* that tells TMA where a matrix lies and how large its boxes are. A side of
 * a box is at most 256, and with the usual swizzle a row of it has 128 bytes. A kernel takes the
 * map as a `const __grid_constant__` parameter. Driver API manual: "cuTensorMapEncodeTiled".
 */
static inline CUtensorMap make_tensor_map(tma_matrix matrix, unsigned box_rows,
                                          unsigned box_columns,
                                          CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_128B)
{
    enum { DIMENSIONS = 2 };
    static const PFN_cuTensorMapEncodeTiled_v12000 encode = find_tensor_map_encoder();
    // Each list starts with the dimension along which elements are neighbours in memory.
    const cuuint64_t sides[DIMENSIONS] = {matrix.columns, matrix.rows};
    const cuuint64_t pitches[DIMENSIONS - 1] = {matrix.pitch_bytes};
    const cuuint32_t box[DIMENSIONS] = {box_columns, box_rows}, every_element[DIMENSIONS] = {1, 1};
    CUtensorMap map;
    const CUresult result =
        encode(&map, matrix.type, DIMENSIONS, (void *)matrix.start, sides, pitches, box,
               every_element, CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle,
               CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);

    CUDA_CHECK(result == CUDA_SUCCESS ? cudaSuccess : cudaErrorInvalidValue);
    return map;
}

/**
 * Starts to copy the box whose first element is matrix[row][column] to shared memory. What lies
 * outside the matrix becomes zero. All of the box's bytes, those too, count towards `landed`.
 */
static inline __device__ void tma_load(void *to, const CUtensorMap *map, int row, int column,
                                       mbarrier *landed)
{
    FROM_HOPPER_ON("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                   " [%0], [%1, {%2, %3}], [%4];"
                   :
                   : "r"(shared_address(to)), "l"(map), "r"(column), "r"(row),
                     "r"(shared_address(landed)));
}

/**
 * Starts to copy a box from shared memory to matrix[row][column] and onwards. What lies outside
 * the matrix is not written.
 */
static inline __device__ void tma_store(const CUtensorMap *map, int row, int column,
                                        const void *from)
{
    FROM_HOPPER_ON("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                   :
                   : "l"(map), "r"(column), "r"(row), "r"(shared_address(from)));
}

/** Makes one batch of this thread's latest stores. PTX manual: "cp.async.bulk.commit_group". */
static inline __device__ void tma_commit_stores(void)
{
    FROM_HOPPER_ON("cp.async.bulk.commit_group;" : :);
}

/**
 * Waits until this thread's batches, except for the `Newest` last ones, have read their shared
 * memory. That memory may then be used again, or the block may end.
 * PTX manual: "cp.async.bulk.wait_group", with `.read`.
 */
template <int Newest> static __device__ void tma_wait_until_read(void)
{
    FROM_HOPPER_ON("cp.async.bulk.wait_group.read %0;" : : "n"(Newest));
}

/** Waits until those batches have also been written, so that this thread could read them back. */
template <int Newest> static __device__ void tma_wait_until_written(void)
{
    FROM_HOPPER_ON("cp.async.bulk.wait_group %0;" : : "n"(Newest));
}

/**
 * TMA and `wgmma` reach shared memory by a path of their own, the *asynchronous proxy*, which a
 * barrier alone does not order with ordinary accesses. Each thread that has written what they are
 * to use, or has read what TMA is to overwrite, calls this before the barrier. PTX manual: "Async
 * proxy", and "membar/fence".
 */
static inline __device__ void fence_proxy_async(void)
{
    FROM_HOPPER_ON("fence.proxy.async.shared::cta;" : :);
}

#endif
