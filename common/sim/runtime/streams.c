#include "sim/runtime/streams.h"

#include "host/memory.h"
#include "sim/observers/streams/waiters.h"
#include "sim/public/sim.h"
#include "sim/runtime/page_protection.h"

/** The handles below this name the default streams. */
enum { FIRST_HANDLE = 16, QUERIES_UNTIL_READY = 3, GREATEST_PRIORITY = -5 };

_Thread_local bool is_per_thread_call;

operation *current_operation;

static stream **streams;
static size_t stream_count;

static cudaStream_t add_stream(stream_kind kind)
{
    stream *s = allocate(1, sizeof *s);

    s->order = timeline_add_stream(&runtime_device->timeline, kind);
    *APPEND(streams, stream_count) = s;
    return (cudaStream_t)(FIRST_HANDLE + stream_count - 1);
}

stream *stream_find(cudaStream_t handle)
{
    static stream legacy;
    static _Thread_local cudaStream_t own;

    if (legacy.order == NULL)
        legacy.order = timeline_add_stream(&runtime_device->timeline, LEGACY_STREAM);
    if (handle == cudaStreamLegacy || (handle == NULL && !is_per_thread_call))
        return &legacy;
    if (handle == NULL || handle == cudaStreamPerThread)
        handle = own = own != NULL ? own : add_stream(BLOCKING_STREAM);

    const size_t position = (uintptr_t)handle - FIRST_HANDLE;
    if (position < stream_count && !streams[position]->is_destroyed)
        return streams[position];
    (void)REFUSE(cudaErrorInvalidResourceHandle,
                 "a stream is used that was never created, or is destroyed.");
    return NULL;
}

void work_run(const work *w, stream_order *s)
{
    operation *const outer = current_operation; // A host function may make calls too.

    page_protection_lift();
    waiters_check(runtime_device, current_operation);
    current_operation = operation_begin(s, w->described);
    w->run(w);
    waiters_check(runtime_device, current_operation);
    operation_end(current_operation);
    current_operation = outer;
    page_protection_update();
}

static bool is_capturing_a_blocking_stream(void)
{
    for (size_t i = 0; i < stream_count; i++)
        if (streams[i]->capture.graph != NULL && streams[i]->order->kind == BLOCKING_STREAM)
            return true;
    return false;
}

bool streams_are_capturing(const graph *g)
{
    for (size_t i = 0; i < stream_count; i++)
        if (streams[i]->capture.graph == g)
            return true;
    return false;
}

void streams_end_capture(const graph *g)
{
    for (size_t i = 0; i < stream_count; i++)
        if (streams[i]->capture.graph == g)
            capture_end(&streams[i]->capture);
}

cudaError_t stream_submit(cudaStream_t handle, const work *w)
{
    LOCK_SIMULATOR();
    stream *s = stream_find(handle);

    if (s == NULL || sticky_error() != cudaSuccess)
        return s == NULL ? cudaErrorInvalidResourceHandle : sticky_error();
    if (s->capture.graph != NULL) {
        capture_add(&s->capture, w);
        return cudaSuccess;
    }
    if (s->order->kind == LEGACY_STREAM && is_capturing_a_blocking_stream()) {
        report_problem_at(
            w->described.site,
            "%s goes into the default stream while another is being captured.\nGive it "
            "the stream that is being captured.",
            w->described.name);
        return record(cudaErrorStreamCaptureImplicit);
    }
    s->queries = 0;
    work_run(w, s->order);
    return w->described.blocks_host ? sticky_error() : cudaSuccess;
}

bool host_has_awaited_all(const vector_clock *c)
{
    return clock_includes(runtime_device->timeline.host, c);
}

cudaError_t host_wait(vector_clock *c)
{
    page_protection_lift(); // waiters_check() reads the host's memory.
    waiters_check(runtime_device, current_operation);
    clock_join(&runtime_device->timeline.host, c);
    page_protection_update();
    return sticky_error();
}

cudaError_t host_query(vector_clock *c, unsigned *queries)
{
    if (sticky_error() == cudaSuccess && !host_has_awaited_all(c) &&
        ++*queries < QUERIES_UNTIL_READY)
        return cudaErrorNotReady;
    return host_wait(c);
}

bool sim_has_unawaited_work(void)
{
    LOCK_SIMULATOR();
    return !host_has_awaited_all(runtime_device->timeline.everything);
}

cudaError_t cudaDeviceSynchronize(void)
{
    LOCK_SIMULATOR();
    return host_wait(runtime_device->timeline.everything);
}

cudaError_t cudaStreamSynchronize(cudaStream_t handle)
{
    LOCK_SIMULATOR();
    stream *s = stream_find(handle);

    if (s != NULL && s->capture.graph != NULL)
        return REFUSE(
            cudaErrorStreamCaptureUnsupported,
            "the host waits for a stream that is being captured, whose work is not being done.");
    return s != NULL ? host_wait(stream_past(s->order)) : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaStreamQuery(cudaStream_t handle)
{
    LOCK_SIMULATOR();
    stream *s = stream_find(handle);

    return s != NULL ? host_query(stream_past(s->order), &s->queries)
                     : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *pStream, unsigned flags)
{
    LOCK_SIMULATOR();
    *pStream = add_stream(flags & cudaStreamNonBlocking ? NON_BLOCKING_STREAM : BLOCKING_STREAM);
    return sticky_error();
}

cudaError_t cudaStreamCreate(cudaStream_t *pStream)
{
    return cudaStreamCreateWithFlags(pStream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *pStream, unsigned flags, int priority)
{
    LOCK_SIMULATOR();
    const cudaError_t error = cudaStreamCreateWithFlags(pStream, flags);

    stream_find(*pStream)->priority = priority > 0                   ? 0
                                      : priority < GREATEST_PRIORITY ? GREATEST_PRIORITY
                                                                     : priority;
    return error;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority)
{
    if (leastPriority != NULL)
        *leastPriority = 0;
    if (greatestPriority != NULL)
        *greatestPriority = GREATEST_PRIORITY;
    return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t handle, int *priority)
{
    LOCK_SIMULATOR();
    const stream *s = stream_find(handle);

    *priority = s != NULL ? s->priority : 0;
    return s != NULL ? sticky_error() : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaStreamGetFlags(cudaStream_t handle, unsigned *flags)
{
    LOCK_SIMULATOR();
    const stream *s = stream_find(handle);

    *flags = s != NULL && s->order->kind == NON_BLOCKING_STREAM ? cudaStreamNonBlocking
                                                                : cudaStreamDefault;
    return s != NULL ? sticky_error() : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaStreamDestroy(cudaStream_t handle)
{
    LOCK_SIMULATOR();
    if ((uintptr_t)handle < FIRST_HANDLE)
        return REFUSE(cudaErrorInvalidResourceHandle, "a default stream cannot be destroyed.");

    stream *s = stream_find(handle);
    if (s == NULL)
        return cudaErrorInvalidResourceHandle;
    s->is_destroyed = true;
    return sticky_error();
}

typedef struct {
    work work;
    cudaHostFn_t function;
    cudaStreamCallback_t callback;
    cudaStream_t stream;
    void *argument;
} host_call;

/**
 * It may tell the host that the stream has got here, in ways that cannot be seen. So it is a wait.
 */
static void call_host(const work *w)
{
    const host_call *call = (const host_call *)w;

    if (call->function != NULL)
        call->function(call->argument);
    else
        call->callback(call->stream, cudaSuccess, call->argument);
}

static cudaError_t submit_host_call(host_call call)
{
    LOCK_SIMULATOR();
    call.work =
        (work){call_host, sizeof call, {"a host function", host_site_here(runtime_device), true}};
    return stream_submit(call.stream, &call.work);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t fn, void *userData)
{
    return submit_host_call((host_call){.function = fn, .stream = handle, userData});
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback,
                                  void *userData, unsigned flags)
{
    (void)flags;
    return submit_host_call((host_call){.callback = callback, handle, userData});
}
