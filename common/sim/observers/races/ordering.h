/**
 * @file
 * Whether one thread's access is certain to come before another's, by PTX's memory model.
 *
 * Time moves on at every act of synchronisation. Two threads of a block are in order if they have
 * *met* in between: at a collective of their warp, or at a barrier. Keeping the time of the last
 * meeting is enough to tell that, and decides nearly all accesses.
 *
 * All other order is passed on in vector clocks. A fence *releases* the accesses that its thread
 * has made or knows of. A *flag*, which is any address that the thread then writes with a strong
 * access, *carries* those accesses. A thread that reads the flag has *seen* them, and *knows* them
 * after a fence of its own. Each fence and strong access reaches only as far as its scope.
 */
#ifndef SIM_OBSERVERS_RACES_ORDERING_H
#define SIM_OBSERVERS_RACES_ORDERING_H

#include "sim/machine/access.h"
#include "sim/observers/races/shadow.h"
#include "sim/observers/races/timekeeper.h"

enum { THREAD_BITS = 10 };

/** The times by which a warp can order most earlier accesses, without any vector clock. */
typedef struct {
    epoch now;
    epoch launch_started, cluster_started;
    epoch block_met; /**< When the warp's block last passed a barrier. */
    epoch warp_met;  /**< When all of the warp's lanes last met at a collective. */
} horizon;

/** The state of ::ordering_observer in one launch. */
typedef struct ordering ordering;

era ordering_era(const ordering *self);

horizon ordering_horizon(ordering *self, const warp *w);

/** The lane's strong access reads a flag, whose last strong write was `written`. */
void ordering_read_flag(ordering *self, const warp_access *a, unsigned lane,
                        const access_record *written);

/**
 * The lane's strong access writes a flag. With `continues`, the flag also keeps what it carried
 * before, as in a release sequence.
 */
void ordering_write_flag(ordering *self, const warp_access *a, unsigned lane, bool continues);

/**
 * A bulk copy has landed. Its reads count as accesses that its thread made at its `start`, and its
 * mbarrier now carries them, so a thread that waits for the mbarrier may overwrite the copy's
 * source.
 */
void ordering_complete_copy(ordering *self, const void *mbarrier, const access_record *start);

typedef enum {
    ORDERED,
    NOT_ACQUIRED, /**< A flag has carried the earlier access, but the reader has no fence. */
    // The thread has waited for a flag that does not carry the earlier access, after which came...
    NOT_FENCED,          /**< ...no fence, */
    FENCED_TOO_NARROWLY, /**< ...a fence whose scope leaves this thread out, */
    NOT_CARRIED,         /**< ...or a fence that would do. */
    OUT_OF_SCOPE, /**< Both accesses are strong, but one's scope leaves out the other's thread. */
    UNORDERED,
} order;

order ordering_of(ordering *self, const warp_access *a, unsigned lane,
                  const access_record *earlier);

/** Whether that thread is certain to come after the `earlier` act, whatever memory it touches. */
bool ordering_follows(ordering *self, const warp *w, unsigned lane, const access_record *earlier);

/** Whether the warp has waited for the flag at `data` after `time`, or follows one that has. */
bool ordering_has_awaited(ordering *self, const warp *w, const void *data, epoch time);

/** A new clock with all that is certain to precede the present act of the `active` lanes. */
vector_clock *ordering_past(ordering *self, const warp *w, lanes active);

bool ordering_covers(const vector_clock *c, const access_record *r);

/** All of the warp's lanes meet. */
void ordering_meet_warp(ordering *self, const warp *w);

static inline uint32_t thread_id(const warp *w, unsigned lane)
{
    return (uint32_t)(w->block->number << THREAD_BITS) + w->index * WARP_SIZE + lane;
}

/** The narrowest scope that has both the warp and that thread in it. */
static inline memory_scope scope_between(const warp *w, uint32_t thread)
{
    const uint32_t this_block = thread_id(w, 0) >> THREAD_BITS, other_block = thread >> THREAD_BITS;
    const unsigned per_cluster = w->block->launch->blocks_per_cluster;

    return this_block == other_block                               ? BLOCK_SCOPE
           : this_block / per_cluster == other_block / per_cluster ? CLUSTER_SCOPE
                                                                   : DEVICE_SCOPE;
}

#endif
