/**
 * @file
 * Allocating, copying and filling.
 */
#include "host/memory.h"
#include "sim/machine/heap.h"
#include "sim/machine/report.h"
#include "sim/runtime/runtime.h"

#include <unistd.h>

cudaError_t cudaMalloc(void **devPtr, size_t size)
{
    const allocation *a = size > 0 ? heap_allocate(size, DEVICE_MEMORY) : NULL;

    *devPtr = a != NULL ? (void *)a->address : NULL;
    return size > 0 && a == NULL ? record(cudaErrorMemoryAllocation) : earlier_fault();
}

cudaError_t cudaFree(void *devPtr)
{
    allocation *a = heap_find((uint64_t)devPtr);

    if (devPtr == NULL)
        return earlier_fault();
    if (a == NULL || a->kind != DEVICE_MEMORY || a->address != (uint64_t)devPtr ||
        a->data == NULL) {
        report_problem("cudaFree: %p was not returned by cudaMalloc, or is freed already.", devPtr);
        return record(cudaErrorInvalidValue);
    }
    heap_free(a);
    return earlier_fault();
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total)
{
    *free = host_free_bytes();
    *total = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return earlier_fault();
}

/** Where the bytes at a host or device pointer are. NULL, after a report, if they are not all
 * there. */
static void *locate(const char *role, const void *pointer, size_t bytes, bool must_be_on_device)
{
    const uint64_t address = (uint64_t)pointer;
    const allocation *a = heap_find(address);

    if (a == NULL && !must_be_on_device && pointer != NULL)
        return (void *)pointer;
    if (a != NULL && allocation_holds(a, address, bytes))
        return a->data + (address - a->address);
    if (a == NULL || a->data == NULL)
        report_problem("%s, %p, is not %s memory.", role, pointer,
                       must_be_on_device ? "device" : "live");
    else
        report_problem("%s is out of bounds: %zu bytes from byte %ld of an allocation of %zu.",
                       role, bytes, (int64_t)(address - a->address), a->bytes);
    return NULL;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind)
{
    if (earlier_fault() != cudaSuccess || count == 0)
        return earlier_fault();

    const bool both = kind == cudaMemcpyDeviceToDevice;
    void *to =
        locate("cudaMemcpy's destination", dst, count, both || kind == cudaMemcpyHostToDevice);
    const void *from = to == NULL ? NULL
                                  : locate("cudaMemcpy's source", src, count,
                                           both || kind == cudaMemcpyDeviceToHost);
    if (from == NULL)
        return record(cudaErrorInvalidValue);
    memmove(to, from, count);
    return cudaSuccess;
}
PER_THREAD_NAME(cudaMemcpy, ptds);

cudaError_t cudaMemset(void *devPtr, int value, size_t count)
{
    if (earlier_fault() != cudaSuccess || count == 0)
        return earlier_fault();

    void *to = locate("cudaMemset's destination", devPtr, count, true);
    if (to == NULL)
        return record(cudaErrorInvalidValue);
    memset(to, value, count);
    return cudaSuccess;
}
PER_THREAD_NAME(cudaMemset, ptds);
