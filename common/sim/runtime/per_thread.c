/**
 * @file
 * The second names that calls have in code that is built with `--default-stream=per-thread`.
 *
 * Under these, stream 0 is the host thread's own stream, and not the legacy one that all share.
 */
#define CUDA_ENABLE_DEPRECATED // Programs still call cudaMemcpyToArray.
#include "sim/runtime/streams.h"

/**
 * The toolkit's suffix is `ptsz` for a call that takes a stream, and `ptds` for one that does not.
 */
#define PER_THREAD(name, suffix, parameters, arguments) \
    cudaError_t name##_##suffix parameters              \
    {                                                   \
        is_per_thread_call = true;                      \
        const cudaError_t error = name arguments;       \
        is_per_thread_call = false;                     \
        return error;                                   \
    }

#define WITHOUT_PARENTHESES(...) __VA_ARGS__

/** A call, and its `Async` form, which takes a stream too. */
#define WITH_ASYNC(name, parameters, arguments)                                     \
    PER_THREAD(name, ptds, parameters, arguments)                                   \
    PER_THREAD(name##Async, ptsz, (WITHOUT_PARENTHESES parameters, cudaStream_t s), \
               (WITHOUT_PARENTHESES arguments, s))

#define LAUNCH(name)                                                                           \
    PER_THREAD(name, ptsz,                                                                     \
               (const void *f, dim3 blocks, dim3 threads, void **a, size_t n, cudaStream_t s), \
               (f, blocks, threads, a, n, s))

typedef enum cudaMemcpyKind direction;

/** nvcc's own code calls this one, and no header declares it. */
__typeof__(cudaLaunchKernel) __cudaLaunchKernel;

LAUNCH(cudaLaunchKernel)
LAUNCH(__cudaLaunchKernel)
LAUNCH(cudaLaunchCooperativeKernel)
PER_THREAD(cudaLaunchKernelExC, ptsz, (const cudaLaunchConfig_t *c, const void *f, void **a),
           (c, f, a))
PER_THREAD(cudaLaunchHostFunc, ptsz, (cudaStream_t s, cudaHostFn_t f, void *a), (s, f, a))

WITH_ASYNC(cudaMemcpy, (void *to, const void *from, size_t n, direction d), (to, from, n, d))
WITH_ASYNC(cudaMemcpy2D,
           (void *to, size_t p, const void *from, size_t q, size_t w, size_t h, direction d),
           (to, p, from, q, w, h, d))
WITH_ASYNC(cudaMemcpyToSymbol, (const void *to, const void *from, size_t n, size_t at, direction d),
           (to, from, n, at, d))
WITH_ASYNC(cudaMemcpyFromSymbol, (void *to, const void *from, size_t n, size_t at, direction d),
           (to, from, n, at, d))
WITH_ASYNC(cudaMemset, (void *to, int value, size_t n), (to, value, n))
WITH_ASYNC(cudaMemset2D, (void *to, size_t p, int value, size_t w, size_t h), (to, p, value, w, h))
WITH_ASYNC(cudaMemcpy3D, (const struct cudaMemcpy3DParms *p), (p))
WITH_ASYNC(cudaMemset3D, (struct cudaPitchedPtr to, int value, struct cudaExtent size),
           (to, value, size))
WITH_ASYNC(cudaMemcpy2DToArray,
           (cudaArray_t to, size_t x, size_t y, const void *from, size_t p, size_t w, size_t h,
            direction d),
           (to, x, y, from, p, w, h, d))
WITH_ASYNC(cudaMemcpy2DFromArray,
           (void *to, size_t p, cudaArray_const_t from, size_t x, size_t y, size_t w, size_t h,
            direction d),
           (to, p, from, x, y, w, h, d))
PER_THREAD(cudaMemcpyToArray, ptds,
           (cudaArray_t to, size_t x, size_t y, const void *from, size_t n, direction d),
           (to, x, y, from, n, d))

PER_THREAD(cudaMallocFromPoolAsync, ptsz, (void **p, size_t n, cudaMemPool_t from, cudaStream_t s),
           (p, n, from, s))
PER_THREAD(cudaMallocAsync, ptsz, (void **p, size_t n, cudaStream_t s), (p, n, s))
PER_THREAD(cudaFreeAsync, ptsz, (void *p, cudaStream_t s), (p, s))

PER_THREAD(cudaStreamSynchronize, ptsz, (cudaStream_t s), (s))
PER_THREAD(cudaStreamQuery, ptsz, (cudaStream_t s), (s))
PER_THREAD(cudaStreamAddCallback, ptsz,
           (cudaStream_t s, cudaStreamCallback_t f, void *a, unsigned flags), (s, f, a, flags))
PER_THREAD(cudaStreamWaitEvent, ptsz, (cudaStream_t s, cudaEvent_t e, unsigned flags),
           (s, e, flags))
PER_THREAD(cudaEventRecord, ptsz, (cudaEvent_t e, cudaStream_t s), (e, s))
PER_THREAD(cudaEventRecordWithFlags, ptsz, (cudaEvent_t e, cudaStream_t s, unsigned flags),
           (e, s, flags))
PER_THREAD(cudaStreamGetFlags, ptsz, (cudaStream_t s, unsigned *flags), (s, flags))
PER_THREAD(cudaStreamGetPriority, ptsz, (cudaStream_t s, int *priority), (s, priority))

PER_THREAD(cudaStreamBeginCapture, ptsz, (cudaStream_t s, enum cudaStreamCaptureMode m), (s, m))
PER_THREAD(cudaStreamIsCapturing, ptsz, (cudaStream_t s, enum cudaStreamCaptureStatus *is), (s, is))
PER_THREAD(cudaStreamEndCapture, ptsz, (cudaStream_t s, cudaGraph_t *g), (s, g))
PER_THREAD(cudaGraphLaunch, ptsz, (cudaGraphExec_t g, cudaStream_t s), (g, s))

#if CUDART_VERSION >= 12050
PER_THREAD(cudaGetDriverEntryPointByVersion, ptsz,
           (const char *name, void **found, unsigned version, unsigned long long flags,
            enum cudaDriverEntryPointQueryResult *result),
           (name, found, version, flags, result))
#else
PER_THREAD(cudaGetDriverEntryPoint, ptsz,
           (const char *name, void **found, unsigned long long flags,
            enum cudaDriverEntryPointQueryResult *result),
           (name, found, flags, result))
#endif
