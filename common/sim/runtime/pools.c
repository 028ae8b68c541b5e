/**
 * @file
 * Memory that is allocated and freed in a stream's order, and the pools that it comes from.
 *
 * To the search for races, either is like writing all of the memory there. A pool keeps nothing
 * back, so it is only a count of bytes and a few settings.
 */
#include "sim/observers/streams/uses.h"
#include "sim/runtime/allocations.h"
#include "sim/runtime/streams.h"

typedef struct CUmemPoolHandle_st {
    uint64_t attributes[cudaMemPoolAttrUsedMemHigh + 1];
} pool;

#define NEW_POOL                                            \
    {                                                       \
        {                                                   \
            [cudaMemPoolReuseFollowEventDependencies] = 1,  \
            [cudaMemPoolReuseAllowOpportunistic] = 1,       \
            [cudaMemPoolReuseAllowInternalDependencies] = 1 \
        }                                                   \
    }

static pool default_pool = NEW_POOL, *current_pool = &default_pool;

/** What an allocation has of its pool. */
typedef struct {
    pool *pool;
    size_t bytes;
} loan;

static void count_bytes(pool *p, int64_t change)
{
    uint64_t *of = p->attributes;

    of[cudaMemPoolAttrReservedMemCurrent] = of[cudaMemPoolAttrUsedMemCurrent] += change;
    if (of[cudaMemPoolAttrUsedMemCurrent] > of[cudaMemPoolAttrUsedMemHigh])
        of[cudaMemPoolAttrReservedMemHigh] = of[cudaMemPoolAttrUsedMemHigh] =
            of[cudaMemPoolAttrUsedMemCurrent];
}

static void repay(void *kept)
{
    count_bytes(((loan *)kept)->pool, -(int64_t)((loan *)kept)->bytes);
}

typedef struct {
    work work;
    allocation *allocation;
} claim;

static void run_claim(const work *w)
{
    allocation *a = ((const claim *)w)->allocation;

    if (!runtime_device->settings.skips_checks && a->data != NULL)
        uses_add(current_operation, a, a->address, a->bytes, USE_WRITES);
}

static cudaError_t submit_claim(allocation *a, const char *call, cudaStream_t in)
{
    return stream_submit(
        in, &(claim){{run_claim, sizeof(claim), {call, host_site_here(runtime_device)}}, a}.work);
}

cudaError_t cudaMallocFromPoolAsync(void **ptr, size_t size, cudaMemPool_t memPool, cudaStream_t in)
{
    LOCK_SIMULATOR();
    const cudaError_t error = cudaMalloc(ptr, size);

    if (error != cudaSuccess || size == 0)
        return error;

    allocation *a = heap_find(runtime_device, (uint64_t)*ptr);
    *(loan *)attachment_in(&a->attachments, sizeof(loan), repay) = (loan){memPool, size};
    count_bytes(memPool, (int64_t)size);
    return submit_claim(a, "cudaMallocAsync", in);
}

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t hStream)
{
    return cudaMallocFromPoolAsync(devPtr, size, current_pool, hStream);
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t hStream)
{
    LOCK_SIMULATOR();
    allocation *a = devPtr != NULL ? find_to_free(devPtr, DEVICE_MEMORY, __func__) : NULL;

    if (a == NULL)
        return devPtr != NULL ? record(cudaErrorInvalidValue) : sticky_error();

    const cudaError_t error = submit_claim(a, __func__, hStream);
    if (error == cudaSuccess && stream_find(hStream)->capture.graph != NULL) {
        a->made_at = NULL; // It is the graph's now, for each of its launches, and no leak.
    } else {
        a->freed_at = host_site_here(runtime_device);
        heap_free(a);
    }
    return error;
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *memPool, int ordinal)
{
    *memPool = &default_pool;
    return cudaSetDevice(ordinal);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *memPool, int ordinal)
{
    *memPool = current_pool;
    return cudaSetDevice(ordinal);
}

cudaError_t cudaDeviceSetMemPool(int ordinal, cudaMemPool_t memPool)
{
    current_pool = memPool;
    return cudaSetDevice(ordinal);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *memPool, const struct cudaMemPoolProps *poolProps)
{
    LOCK_SIMULATOR();
    static arena pools; // Its allocations may outlive a pool.

    *memPool = arena_allocate(&pools, 1, sizeof(pool));
    **memPool = (pool)NEW_POOL;
    return cudaSetDevice(poolProps->location.id);
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t memPool)
{
    if (memPool == &default_pool)
        return REFUSE(cudaErrorInvalidValue, "the default pool cannot be destroyed.");
    current_pool = current_pool == memPool ? &default_pool : current_pool;
    return sticky_error();
}

/** 0 if there is no such attribute. */
static size_t bytes_of(enum cudaMemPoolAttr attr)
{
    return attr < 1 || attr > cudaMemPoolAttrUsedMemHigh ? 0
           : attr < cudaMemPoolAttrReleaseThreshold      ? sizeof(int)
                                                         : sizeof(uint64_t);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value)
{
    if (bytes_of(attr) == 0)
        return record(cudaErrorInvalidValue);
    memcpy(&memPool->attributes[attr], value, bytes_of(attr));
    return sticky_error();
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t memPool, enum cudaMemPoolAttr attr, void *value)
{
    if (bytes_of(attr) == 0)
        return record(cudaErrorInvalidValue);
    memcpy(value, &memPool->attributes[attr], bytes_of(attr));
    return sticky_error();
}
