/**
 * @file
 * The calls that copy and fill. Each only describes its ::transfer.
 */
#include "sim/runtime/registry.h"
#include "sim/runtime/transfer.h"

typedef enum cudaMemcpyKind direction;

static transfer rows(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                     size_t height, direction kind)
{
    return (transfer){.to = {to, to_pitch}, .from = {from, from_pitch}, {width, height, 1}, kind};
}

static transfer line(void *to, const void *from, size_t bytes, direction kind)
{
    return rows(to, bytes, from, bytes, bytes, 1, kind);
}

static transfer fill(void *to, size_t pitch, int value, size_t width, size_t height)
{
    return (transfer){
        .to = {to, pitch}, .size = {width, height, 1}, .is_fill = true, .fill_value = value};
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, direction kind)
{
    return submit(__func__, line(dst, src, count, kind));
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, direction kind,
                            cudaStream_t in)
{
    return submit_async(__func__, line(dst, src, count, kind), in);
}

cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                         size_t height, direction kind)
{
    return submit(__func__, rows(dst, dpitch, src, spitch, width, height, kind));
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                              size_t width, size_t height, direction kind, cudaStream_t in)
{
    return submit_async(__func__, rows(dst, dpitch, src, spitch, width, height, kind), in);
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count)
{
    return submit(__func__, fill(devPtr, count, value, count, 1));
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t in)
{
    return submit_async(__func__, fill(devPtr, count, value, count, 1), in);
}

cudaError_t cudaMemset2D(void *devPtr, size_t pitch, int value, size_t width, size_t height)
{
    return submit(__func__, fill(devPtr, pitch, value, width, height));
}

cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t in)
{
    return submit_async(__func__, fill(devPtr, pitch, value, width, height), in);
}

cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol)
{
    const allocation *a = registry_find_variable(symbol);

    *devPtr = a != NULL ? (void *)a->address : NULL;
    return a != NULL ? sticky_error() : record(cudaErrorInvalidSymbol);
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    const allocation *a = registry_find_variable(symbol);

    *size = a != NULL ? a->bytes : 0;
    return a != NULL ? sticky_error() : record(cudaErrorInvalidSymbol);
}

/** Runs `call`, in which `place` is the address of that byte of the variable. */
#define AT_SYMBOL(symbol, offset, call)                             \
    void *start;                                                    \
    const cudaError_t error = cudaGetSymbolAddress(&start, symbol); \
    void *const place = (void *)((uintptr_t)start + (offset));      \
    return error != cudaSuccess ? error : call

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t count, size_t offset,
                               direction kind)
{
    AT_SYMBOL(symbol, offset, submit(__func__, line(place, src, count, kind)));
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count,
                                    size_t offset, direction kind, cudaStream_t in)
{
    AT_SYMBOL(symbol, offset, submit_async(__func__, line(place, src, count, kind), in));
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset,
                                 direction kind)
{
    AT_SYMBOL(symbol, offset, submit(__func__, line(dst, place, count, kind)));
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t count, size_t offset,
                                      direction kind, cudaStream_t in)
{
    AT_SYMBOL(symbol, offset, submit_async(__func__, line(dst, place, count, kind), in));
}
