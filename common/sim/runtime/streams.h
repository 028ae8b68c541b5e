/**
 * @file
 * Streams, and the work that is put into them.
 *
 * A launch, a copy or a memset is first checked, and then described as ::work. The work is done at
 * once, but its place in the stream is kept, so that observers can tell what a GPU might have
 * overlapped.
 */
#ifndef SIM_RUNTIME_STREAMS_H
#define SIM_RUNTIME_STREAMS_H

#include "sim/runtime/graph.h"
#include "sim/runtime/runtime.h"

typedef struct {
    stream_order *order;
    bool is_destroyed;
    unsigned queries; /**< How often the stream has been queried since its last work. */
    int priority;
    capture capture;
} stream;

/** Whether the call that is being made takes 0 for the host thread's own default stream. */
extern _Thread_local bool is_per_thread_call;

/** NULL, after a report, if there is no such stream. */
stream *stream_find(cudaStream_t handle);

/** Puts the work into the stream. A fault in the work is returned only by later calls. */
cudaError_t stream_submit(cudaStream_t handle, const work *w);

/** The operation whose work is being done. NULL between operations. */
extern operation *current_operation;

/** Does the work, as the next operation of that stream. */
void work_run(const work *w, stream_order *s);

bool streams_are_capturing(const graph *g);

/** Ends the capture of every stream that takes part in that of `g`. */
void streams_end_capture(const graph *g);

/** Whether `cudaEventElapsedTime` has answered. */
extern bool has_given_a_time;

bool host_has_awaited_all(const vector_clock *c);

cudaError_t host_wait(vector_clock *c);

/**
 * For `cudaStreamQuery` and its like. Work takes time on a GPU, so the first few `queries` find it
 * unfinished. A polling loop thus ends and counts as a wait, and a single query does not.
 */
cudaError_t host_query(vector_clock *c, unsigned *queries);

#endif
