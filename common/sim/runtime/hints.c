/**
 * @file
 * Calls that only affect speed or profiling, and so have nothing to do here.
 *
 * Some changed their parameters between CUDA 12 and 13. None is read, so this file does without
 * the toolkit's declarations.
 */

int cudaDeviceSynchronize(void);

#define HINT(name)                      \
    int name(void)                      \
    {                                   \
        return cudaDeviceSynchronize(); \
    }

HINT(cudaDeviceSetCacheConfig)
HINT(cudaDeviceSetLimit)
HINT(cudaDeviceSetSharedMemConfig)
HINT(cudaMemAdvise)
HINT(cudaMemAdvise_v2)
HINT(cudaMemPrefetchAsync)
HINT(cudaMemPrefetchAsync_v2)
HINT(cudaProfilerStart)
HINT(cudaProfilerStop)
HINT(cudaSetDeviceFlags)
HINT(cudaStreamAttachMemAsync)
