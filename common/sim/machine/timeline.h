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

typedef enum {
    LEGACY_STREAM,   /**< It waits for all blocking streams, and they for it. */
    BLOCKING_STREAM, /**< From `cudaStreamCreate`, or a host thread's own default stream. */
    NON_BLOCKING_STREAM,
} stream_kind;

/** What the timeline knows of a stream. Its address is its actor in the vector clocks. */
typedef struct {
    struct timeline *timeline;
    stream_kind kind;
    vector_clock *clock;
} stream_order;

/** A launch, a copy or the like. It is valid for as long as its device exists. */
typedef struct {
    const char *name; /**< Of the kernel, or of the call. */
    struct host_site *site;
    bool blocks_host; /**< Its call does not return before it is over. */
    bool has_printed;
    bool signals_host; /**< It has a fence for the whole system, so the host may watch it work. */
    const stream_order *stream;
    epoch time;
    vector_clock *past; /**< All that it has waited for. Kept only until it ends. */
} operation;

/** It starts as zeros. */
typedef struct timeline {
    vector_clock *host, *legacy_stream, *blocking_streams, *everything;
    epoch now;
    const operation *last_printer; /**< The last launch that has called `printf`, or NULL. */
    stream_order **streams;
    size_t stream_count;
    arena memory;
} timeline;

stream_order *timeline_add_stream(timeline *t, stream_kind kind);

void timeline_free(timeline *t);

/** Appends an operation to the stream. `described` gives `name`, `site` and `blocks_host`. */
operation *operation_begin(stream_order *s, operation described);
void operation_end(operation *o);

/** The operations that are over once the stream has got to its present end. */
vector_clock *stream_past(stream_order *s);

/** The stream's further operations wait for all in `c`. */
void stream_wait(stream_order *s, vector_clock *c);

bool host_has_awaited(const operation *o);

/** Whether `earlier` is certain to be over before `later` begins. `later` must not have ended. */
bool operation_precedes(const operation *earlier, const operation *later);

#endif
