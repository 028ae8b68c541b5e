/**
 * @file
 * The driver's functions that make tensor maps. Their rules are those of `cuda.h`.
 */
#include "sim/machine/tensor_map.h"
#include "sim/runtime/rules.h"

#include <cuda.h>

enum { MAX_BOX_SIZE = 256, MAX_STEP = 8, STRIDE_BITS = 40, SIZE_BITS = 32 };

/** A function of the driver returns its error, and keeps none for `cudaGetLastError`. */
#define DEMAND(rule, ...)                                        \
    do {                                                         \
        if (!(rule)) {                                           \
            report_problem("%s: %s", call, format(__VA_ARGS__)); \
            return CUDA_ERROR_INVALID_VALUE;                     \
        }                                                        \
    } while (0)

static CUresult set_address(const char *call, tensor_map *map, const void *address)
{
    DEMAND((uint64_t)address % CHUNK_BYTES == 0,
           "the tensor's address is %lu bytes past a multiple of %d.",
           (uint64_t)address % CHUNK_BYTES, CHUNK_BYTES);
    map->address = (uint64_t)address;
    return CUDA_SUCCESS;
}

static CUresult set_type(const char *call, tensor_map *map, CUtensorMapDataType type)
{
    static const ptx_type types[] = {
        [CU_TENSOR_MAP_DATA_TYPE_UINT8] = {UNSIGNED, 8},
        [CU_TENSOR_MAP_DATA_TYPE_UINT16] = {UNSIGNED, 16},
        [CU_TENSOR_MAP_DATA_TYPE_UINT32] = {UNSIGNED, 32},
        [CU_TENSOR_MAP_DATA_TYPE_INT32] = {SIGNED, 32},
        [CU_TENSOR_MAP_DATA_TYPE_UINT64] = {UNSIGNED, 64},
        [CU_TENSOR_MAP_DATA_TYPE_INT64] = {SIGNED, 64},
        [CU_TENSOR_MAP_DATA_TYPE_FLOAT16] = {F16, 16},
        [CU_TENSOR_MAP_DATA_TYPE_FLOAT32] = {F32, 32},
        [CU_TENSOR_MAP_DATA_TYPE_FLOAT64] = {F64, 64},
        [CU_TENSOR_MAP_DATA_TYPE_BFLOAT16] = {BF16, 16},
        [CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ] = {F32, 32},
        [CU_TENSOR_MAP_DATA_TYPE_TFLOAT32] = {TF32, 32},
        [CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ] = {TF32, 32},
    };

    DEMAND((unsigned)type <= CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ,
           "%d is no CUtensorMapDataType that this card has.", type);
    map->type = types[type];
    map->flushes_subnormals =
        type == CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ || type == CU_TENSOR_MAP_DATA_TYPE_TFLOAT32_FTZ;
    return CUDA_SUCCESS;
}

static CUresult set_dimension(const char *call, tensor_map *map, unsigned d, uint64_t size,
                              uint64_t stride, unsigned box, unsigned step)
{
    DEMAND(size > 0 && size <= (uint64_t)1 << SIZE_BITS,
           "globalDim[%u] is %lu. It must be from 1 to 2^%d.", d, size, SIZE_BITS);
    DEMAND(d == 0 || (stride % CHUNK_BYTES == 0 && stride >> STRIDE_BITS == 0),
           "globalStrides[%u] is %lu. It must be a multiple of %d, below 2^%d.\nThe strides are in "
           "bytes, and the first is that of dimension 1. If a row has no such length, pad it.",
           d - 1, stride, CHUNK_BYTES, STRIDE_BITS);
    DEMAND(box > 0 && box <= MAX_BOX_SIZE,
           "boxDim[%u] is %u. It must be from 1 to %d.\nMove a larger tile with several copies.", d,
           box, MAX_BOX_SIZE);
    DEMAND(step > 0 && step <= MAX_STEP, "elementStrides[%u] is %u. It must be from 1 to %d.", d,
           step, MAX_STEP);
    map->sizes[d] = size;
    map->strides[d] = stride;
    map->steps[d] = d > 0 ? step : 1;
    map->box[d] = (box + map->steps[d] - 1) / map->steps[d];
    return CUDA_SUCCESS;
}

static CUresult set_layout(const char *call, tensor_map *map, CUtensorMapSwizzle swizzle,
                           CUtensorMapFloatOOBfill fill)
{
    const unsigned row_bytes = map->box[0] * map->type.bits / 8;

    DEMAND(row_bytes % CHUNK_BYTES == 0,
           "a row of the box has %u bytes, which is no multiple of %d.\nboxDim[0] is the box's "
           "size along a row, where elements are neighbours.",
           row_bytes, CHUNK_BYTES);
    DEMAND((unsigned)swizzle <= CU_TENSOR_MAP_SWIZZLE_128B,
           "%d is no CUtensorMapSwizzle that this card has.", swizzle);
    map->swizzle_bytes = swizzle == CU_TENSOR_MAP_SWIZZLE_NONE ? 0 : CHUNK_BYTES << swizzle;
    DEMAND(map->swizzle_bytes == 0 || row_bytes <= map->swizzle_bytes,
           "a row of the box has %u bytes, and its swizzle allows at most %u.\nboxDim[0] is the "
           "box's size along a row. Move a wider tile with several copies.",
           row_bytes, map->swizzle_bytes);
    DEMAND(tensor_box_bytes(map) <= (size_t)runtime_device->card.shared_per_block,
           "the box has %zu bytes, which no block's shared memory holds.", tensor_box_bytes(map));
    DEMAND((unsigned)fill <= CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA,
           "%d is no CUtensorMapFloatOOBfill.", fill);
    map->fills_with_nan = fill != CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE;
    DEMAND(!map->fills_with_nan || is_float(map->type),
           "a tensor of integers has no NaN to fill with.");
    return CUDA_SUCCESS;
}

/** A card takes such a map, and its copies then bring the wrong elements. */
static void note_stride_in_elements(const tensor_map *map)
{
    if (map->rank > 1 && map->sizes[1] > 1 && map->type.bits > 8 &&
        map->strides[1] == map->sizes[0])
        NOTE_HERE("globalStrides[0] of this tensor map equals the number of elements in a row, so "
                  "its rows overlap. The strides are in bytes: multiply them by the size of an "
                  "element.");
}

static CUresult check_map_pointer(const char *call, const CUtensorMap *map)
{
    if (runtime_device->card.arch < FIRST_CLUSTER_ARCH) {
        report_problem("%s: a card of sm_%d has no TMA.", call, runtime_device->card.arch);
        return CUDA_ERROR_NOT_SUPPORTED;
    }
    DEMAND(map != NULL && window_of((uint64_t)map) == 0,
           "its first argument must point to the host's memory.");
    DEMAND((uint64_t)map % TENSOR_MAP_ALIGNMENT == 0,
           "the CUtensorMap must lie at a multiple of %d.", TENSOR_MAP_ALIGNMENT);
    return CUDA_SUCCESS;
}

CUresult cuTensorMapEncodeTiled(CUtensorMap *tensorMap, CUtensorMapDataType tensorDataType,
                                cuuint32_t tensorRank, void *globalAddress,
                                const cuuint64_t *globalDim, const cuuint64_t *globalStrides,
                                const cuuint32_t *boxDim, const cuuint32_t *elementStrides,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion l2Promotion, CUtensorMapFloatOOBfill oobFill)
{
    LOCK_SIMULATOR();
    const char *call = __func__;
    CUresult error = check_map_pointer(call, tensorMap);
    tensor_map map;

    if (error != CUDA_SUCCESS)
        return error;
    DEMAND(tensorRank > 0 && tensorRank <= MAX_TENSOR_RANK,
           "tensorRank is %u. It must be from 1 to %d.", tensorRank, MAX_TENSOR_RANK);
    DEMAND(globalDim != NULL && globalStrides != NULL && boxDim != NULL && elementStrides != NULL,
           "one of its arrays is a null pointer.");
    DEMAND((unsigned)l2Promotion <= CU_TENSOR_MAP_L2_PROMOTION_L2_256B,
           "%d is no CUtensorMapL2promotion.", l2Promotion);
    DEMAND(interleave == CU_TENSOR_MAP_INTERLEAVE_NONE,
           "the simulator does not have interleaved tensors.");

    // Estimates tell launches apart by their arguments' bytes, so the padding must be set too.
    memset(&map, 0, sizeof map);
    map.mark = TENSOR_MAP_MARK;
    map.rank = tensorRank;
    error = set_type(call, &map, tensorDataType);
    for (unsigned d = 0; d < tensorRank && error == CUDA_SUCCESS; d++)
        error = set_dimension(call, &map, d, globalDim[d], d > 0 ? globalStrides[d - 1] : 0,
                              boxDim[d], elementStrides[d]);
    if (error == CUDA_SUCCESS)
        error = set_address(call, &map, globalAddress);
    if (error == CUDA_SUCCESS)
        error = set_layout(call, &map, swizzle, oobFill);
    if (error != CUDA_SUCCESS)
        return error;
    note_stride_in_elements(&map);
    memset(tensorMap, 0, sizeof *tensorMap);
    memcpy(tensorMap, &map, sizeof map);
    return CUDA_SUCCESS;
}

CUresult cuTensorMapReplaceAddress(CUtensorMap *tensorMap, void *globalAddress)
{
    LOCK_SIMULATOR();
    const char *call = __func__;
    CUresult error = check_map_pointer(call, tensorMap);
    tensor_map map;

    if (error != CUDA_SUCCESS)
        return error;
    memcpy(&map, tensorMap, sizeof map);
    error = set_address(call, &map, globalAddress);
    memcpy(tensorMap, &map, sizeof map);
    return error;
}
