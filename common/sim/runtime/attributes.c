/**
 * @file
 * The calls that ask for a kernel's limits, or opt in to wider ones.
 */
#include "sim/api/limits.h"
#include "sim/runtime/registry.h"
#include "sim/runtime/runtime.h"

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value)
{
    kernel *k = registry_find_kernel(func);

    if (k == NULL)
        return record(cudaErrorInvalidDeviceFunction);

    const card_model card = runtime_device->card;
    const int room = card.shared_per_block - (int)k->program.static_shared_bytes;
    switch (attr) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize:
        if (value < 0 || value > room)
            return REFUSE(cudaErrorInvalidValue,
                          "%s asks for %d bytes of dynamic shared memory, and a card of sm_%d can "
                          "give it %d.",
                          k->name, value, card.arch, room);
        k->max_dynamic_shared = value;
        return cudaSuccess;
    case cudaFuncAttributeNonPortableClusterSizeAllowed:
        k->allows_large_clusters = value != 0;
        return cudaSuccess;
    case cudaFuncAttributePreferredSharedMemoryCarveout: return cudaSuccess;
    default:
        return REFUSE(cudaErrorNotSupported, "the simulator does not have cudaFuncAttribute %d.",
                      attr);
    }
}

cudaError_t cudaFuncSetCacheConfig(const void *func, enum cudaFuncCache cacheConfig)
{
    (void)cacheConfig;
    return registry_find_kernel(func) != NULL ? cudaSuccess
                                              : record(cudaErrorInvalidDeviceFunction);
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func)
{
    const kernel *k = registry_find_kernel(func);

    if (k == NULL)
        return record(cudaErrorInvalidDeviceFunction);

    size_t threads = max_threads(k);
    while (threads > WARP_SIZE && occupancy(k, threads, 0) == 0)
        threads -= WARP_SIZE;
    *attr = (struct cudaFuncAttributes){
        .sharedSizeBytes = k->program.static_shared_bytes,
        .localSizeBytes = k->program.routines[0].frame_bytes,
        .maxThreadsPerBlock = (int)threads,
        .numRegs = k->registers,
        .ptxVersion = k->program.module->target,
        .binaryVersion = k->program.module->target,
        .maxDynamicSharedSizeBytes = (int)max_dynamic_shared(k),
    };
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func,
                                                          int blockSize, size_t dynamicSMemSize)
{
    const kernel *k = registry_find_kernel(func);

    if (k == NULL)
        return record(cudaErrorInvalidDeviceFunction);
    *numBlocks = (size_t)blockSize <= max_threads(k) && dynamicSMemSize <= max_dynamic_shared(k)
                     ? occupancy(k, blockSize, dynamicSMemSize)
                     : 0;
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned flags)
{
    (void)flags;
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, func, blockSize,
                                                         dynamicSMemSize);
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int *clusterSize, const void *func,
                                                 const cudaLaunchConfig_t *launchConfig)
{
    const kernel *k = registry_find_kernel(func);

    if (k == NULL)
        return record(cudaErrorInvalidDeviceFunction);
    *clusterSize = occupancy(k, volume(sim_dim3_of(launchConfig->blockDim)),
                             launchConfig->dynamicSmemBytes) > 0
                       ? (int)max_cluster_blocks(k)
                       : 0;
    return cudaSuccess;
}
