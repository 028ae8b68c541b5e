/**
 * @file
 * What the simulated card says about itself.
 */
#include "sim/machine/report.h"
#include "sim/runtime/registry.h"
#include "sim/runtime/runtime.h"

#include <stdio.h>

cudaError_t cudaGetDevice(int *device)
{
    *device = 0;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device)
{
    const card_model card = registry_card();
    size_t free_bytes;

    if (device != 0)
        return record(cudaErrorInvalidDevice);
    *prop = (struct cudaDeviceProp){
        .major = card.arch / 10,
        .minor = card.arch % 10,
        .multiProcessorCount = card.sm_count,
        .warpSize = WARP_SIZE,
        .maxThreadsPerBlock = MOST_BLOCK_THREADS,
        .maxThreadsDim = {MOST_BLOCK_THREADS, MOST_BLOCK_THREADS, MOST_BLOCK_DEPTH},
        .maxGridSize = {INT32_MAX, MOST_GRID_HEIGHT, MOST_GRID_HEIGHT},
        .maxThreadsPerMultiProcessor = card.threads_per_sm,
        .maxBlocksPerMultiProcessor = card.blocks_per_sm,
        .sharedMemPerBlock = DEFAULT_SHARED_BYTES,
        .sharedMemPerBlockOptin = card.shared_per_block,
        .sharedMemPerMultiprocessor = card.shared_per_sm,
        .l2CacheSize = card.l2_bytes,
    };
    snprintf(prop->name, sizeof prop->name, "the simulator (sm_%d)", card.arch);
    return cudaMemGetInfo(&free_bytes, &prop->totalGlobalMem);
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device)
{
    const card_model card = registry_card();

    if (device != 0)
        return record(cudaErrorInvalidDevice);
    switch (attr) {
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
        *value = card.shared_per_block;
        return cudaSuccess;
    case cudaDevAttrMultiProcessorCount: *value = card.sm_count; return cudaSuccess;
    default:
        report_problem("the simulator does not have device attribute %d.", attr);
        return record(cudaErrorNotSupported);
    }
}
