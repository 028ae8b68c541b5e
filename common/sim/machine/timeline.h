/**
 * @file
 * Which launches and copies are certain to be over, as seen from a stream and from the host.
 *
 * A front end does the operations in one of the orders that a GPU may choose. Vector clocks, with a
 * time for each stream, tell whether that is the only order: a stream's clock has all the
 * operations that it waits for, and the host's clock all that the host has waited for.
 */
#ifndef SIM_MACHINE_TIMELINE_H
#define SIM_MACHINE_TIMELINE_H

#include "sim/machine/vector_clock.h"
#include "sim/ptx/arena.h"
#include "sim/ptx/program.h"

typedef enum {
    LEGACY_STREAM,   /**< It waits for all blocking streams, and they for it. */
    BLOCKING_STREAM, /**< From `cudaStreamCreate`, or a host thread's own default stream. */
    NON_BLOCKING_STREAM,
    GRAPH_BRANCH,  /**< Nodes of a graph that follow each other. */
    NESTED_STREAM, /**< One into which a kernel launches others. */
} stream_kind;

/** What the timeline knows of a stream. Its address is its actor in the vector clocks. */
typedef struct {
    struct timeline *timeline;
    stream_kind kind;
    vector_clock *clock;
    vector_clock *implied; /**< What `clock` has last taken from the timeline's `implied`. */
    /** What its kernels have waited for by polling a flag, and have acquired with a fence. */
    vector_clock *acquired;
    vector_clock *seen; /**< The same, with or without the fence. */
    /** Its last `cudaStreamWaitEvent`, if that came before the event was recorded. */
    struct host_site *empty_wait;
    const struct operation *last; /**< The newest that has begun in it, or NULL. */
} stream_order;

/** A launch, a copy or the like. It is valid for as long as its device exists. */
typedef struct operation {
    const char *name; /**< Of the kernel, or of the call. */
    struct host_site *site;
    bool blocks_host;         /**< Its call does not return before it is over. */
    bool seems_to_block_host; /**< Its call has no `Async`, and may yet return before it is over. */
    bool is_short_upload; /**< Such a call, with so few bytes that it is usually over in time. */
    bool is_launch, has_printed, has_ended;
    bool has_released; /**< It has a fence for the whole device, so other streams may follow it. */
    bool has_system_fence; /**< The work has released its writes to the host too. */
    bool sets_host_flag;   /**< One of its writes may be a flag that the host is watching. */
    bool may_start_early;  /**< The work is a programmatic dependent launch... */
    const struct operation
        *overlapped;          /**< ...and this launch may still be running then. Or NULL. */
    struct operation *parent; /**< The launch whose thread has made this one, or NULL. */
    location made_at;         /**< That thread's line. */
    stream_order *stream;
    epoch time;
    epoch graph_launch; /**< In a node of a graph: the same for all nodes of one launch. */
    vector_clock *past; /**< All that it has waited for. Kept only until it ends. */
} operation;

/** It starts as zeros. */
typedef struct timeline {
    vector_clock *host, *everything;
    /** By ::stream_kind: what new work in such a stream waits for, without being told to. */
    vector_clock *implied[NON_BLOCKING_STREAM + 1];
    /** What the host had waited for when the queues were last empty. Nothing can race with it. */
    vector_clock *retired;
    size_t unfinished; /**< The operations that have begun and not ended. */
    epoch now;
    const operation *last_printer;  /**< The last launch that has called `printf`, or NULL. */
    const operation *host_function; /**< The one that is running, or NULL. */
    stream_order **streams;
    size_t stream_count;
    arena memory;
} timeline;

stream_order *timeline_add_stream(timeline *t, stream_kind kind);

void timeline_free(timeline *t);

/** Appends an operation to the stream. `described` gives all that is known before it runs. */
operation *operation_begin(stream_order *s, operation described);
void operation_end(operation *o);

/** The operations that are over once the stream has got to its present end. */
vector_clock *stream_past(stream_order *s);

/** The stream's further operations wait for all in `c`. */
void stream_wait(stream_order *s, vector_clock *c);

/** The host has waited for all in `c`. */
void timeline_add_to_host(timeline *t, vector_clock *c);

/** Whether `c` has the operation. A launch is over only when all that it has launched are. */
bool clock_covers(const vector_clock *c, const operation *o);

bool host_has_awaited(const operation *o);

/** Whether `earlier` is certain to be over before `later` begins. `later` must not have ended. */
bool operation_precedes(const operation *earlier, const operation *later);

#endif
