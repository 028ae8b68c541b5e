/**
 * @file
 * Events. Each holds what its stream had been given when it was last recorded.
 */
#include "host/memory.h"
#include "sim/runtime/streams.h"

typedef struct {
    bool exists, is_recorded, has_timing;
    vector_clock *clock; /**< Empty until it is recorded, so that to wait for it is no wait. */
    unsigned queries;
    capture capture;
} event;

bool has_given_a_time;

/** A handle is a position here, plus one. */
static event *events;
static size_t event_count;

static event *event_find(cudaEvent_t handle)
{
    const size_t position = (uintptr_t)handle - 1;

    if (position < event_count && events[position].exists)
        return &events[position];
    (void)REFUSE(cudaErrorInvalidResourceHandle,
                 "an event is used that was never created, or is destroyed.");
    return NULL;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *handle, unsigned flags)
{
    LOCK_SIMULATOR();
    *APPEND(events, event_count) = (event){true, .has_timing = !(flags & cudaEventDisableTiming)};
    *handle = (cudaEvent_t)event_count;
    return sticky_error();
}

cudaError_t cudaEventCreate(cudaEvent_t *handle)
{
    return cudaEventCreateWithFlags(handle, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t handle)
{
    LOCK_SIMULATOR();
    event *e = event_find(handle);

    if (e == NULL)
        return cudaErrorInvalidResourceHandle;
    e->exists = false;
    clock_assign(&e->clock, NULL);
    capture_end(&e->capture);
    return sticky_error();
}

cudaError_t cudaEventRecord(cudaEvent_t handle, cudaStream_t in)
{
    LOCK_SIMULATOR();
    event *e = event_find(handle);
    stream *s = stream_find(in);

    if (e == NULL || s == NULL)
        return cudaErrorInvalidResourceHandle;
    capture_end(&e->capture);
    e->capture.graph = s->capture.graph;
    node_set_add(&e->capture.tails, &s->capture.tails);
    stream_wait(s->order, NULL); // In a default stream, even this makes others wait.
    clock_assign(&e->clock, stream_past(s->order));
    e->is_recorded = true;
    e->queries = 0;
    return sticky_error();
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t handle, cudaStream_t in, unsigned flags)
{
    (void)flags;
    return cudaEventRecord(handle, in);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t waiter, cudaEvent_t handle, unsigned flags)
{
    LOCK_SIMULATOR();
    const event *e = event_find(handle);
    stream *s = stream_find(waiter);

    (void)flags;
    if (e == NULL || s == NULL)
        return cudaErrorInvalidResourceHandle;
    if (e->capture.graph != NULL && streams_are_capturing(e->capture.graph)) {
        s->capture.graph = e->capture.graph; // That is how a second stream joins a capture.
        node_set_add(&s->capture.tails, &e->capture.tails);
    } else {
        stream_wait(s->order, e->clock);
    }
    return sticky_error();
}

cudaError_t cudaEventSynchronize(cudaEvent_t handle)
{
    LOCK_SIMULATOR();
    const event *e = event_find(handle);

    return e != NULL ? host_wait(e->clock) : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaEventQuery(cudaEvent_t handle)
{
    LOCK_SIMULATOR();
    event *e = event_find(handle);

    return e != NULL ? host_query(e->clock, &e->queries) : cudaErrorInvalidResourceHandle;
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end)
{
    LOCK_SIMULATOR();
    *ms = 0;
    for (int i = 0; i < 2 && sticky_error() == cudaSuccess; i++) {
        const event *e = event_find(i == 0 ? start : end);

        if (e == NULL)
            return cudaErrorInvalidResourceHandle;
        if (!e->is_recorded || !e->has_timing)
            return REFUSE(
                cudaErrorInvalidResourceHandle,
                "cudaEventElapsedTime needs two events that have been recorded, with timing.");
        if (!host_has_awaited_all(e->clock))
            return REFUSE(
                cudaErrorNotReady,
                "cudaEventElapsedTime asks for an event that the GPU may not have reached "
                "yet.\nCall cudaEventSynchronize on the later event first.");
    }
    has_given_a_time = true;
    return sticky_error();
}
