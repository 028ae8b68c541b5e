/**
 * @file
 * What the machine announces while a launch runs, and the observers that listen.
 *
 * The machine only executes. Whatever checks or counts is an ::observer: a table of functions, in
 * which it fills in the events that it needs. A launch has a list of observers, and each event goes
 * to them in that order. An observer changes nothing, but it may report, and so end the launch.
 *
 * Each launch gives each of its observers some zeroed memory, and passes that as `state`.
 */
#ifndef SIM_MACHINE_EVENTS_H
#define SIM_MACHINE_EVENTS_H

#include "sim/machine/state.h"

struct async_work;
struct culprit;
struct extent;
struct warp_access;

/** What one conversion of a `printf` takes from the buffer of arguments. */
typedef struct {
    const warp *warp;
    const instruction *site;
    unsigned lane, number; /**< The conversions are numbered from 1. */
    char conversion;       /**< Its letter. */
    uint64_t address;
    unsigned bytes;
    bool is_present; /**< False if there is no buffer, or the address lies beyond the stack. */
} printed_argument;

typedef struct observer {
    /** If it is not NULL, only the launches of programs for which it is true need this observer. */
    bool (*applies_to)(const program *p);
    size_t state_bytes;
    /** Frees what is not in the launch's `memory`. A launch may be freed before it ends. */
    void (*free_state)(void *state);

    void (*launch_starts)(void *state, launch *l);
    /** The last chance to report: all threads have ended, or a fault is about to be reported. */
    void (*launch_stops)(void *state, const launch *l);
    /** The launch has ended, with or without a fault. */
    void (*launch_ends)(void *state, const launch *l);

    void (*cluster_starts)(void *state, const cluster *c);
    /** The cluster has had its turn, and some of its threads are still waiting. */
    void (*cluster_stalls)(void *state, const cluster *c);
    void (*cluster_ends)(void *state, const cluster *c);

    /** The `active` lanes have gone through the instructions from `first_pc` up to `end_pc`. */
    void (*instructions_ran)(void *state, const warp *w, uint32_t first_pc, uint32_t end_pc,
                             lanes active);
    /** Announced only for a warp given to trace(), since for all warps it would double the time. */
    void (*instruction_starts)(void *state, const warp *w, const instruction *in, lanes active,
                               lanes enabled);
    /** The same for every warp, in a launch whose `is_single_stepped` an observer has set. */
    void (*warp_steps)(void *state, const warp *w, const instruction *in, lanes active,
                       lanes enabled);
    /** An instruction's predicate holds only in the lanes `enabled`, and not in all of `active`. */
    void (*predicate_filters)(void *state, const warp *w, const instruction *in, lanes active,
                              lanes enabled);

    /** A load or an atomic is about to happen, or a store has happened. */
    void (*memory_accessed)(void *state, const struct warp_access *a);
    /** An access that was aimed at the array `near` is about to be reported as a fault. */
    void (*access_fails)(void *state, const struct warp_access *a, const struct extent *near);
    void (*fence_passed)(void *state, const warp *w, const instruction *in, lanes active);
    void (*proxy_fence_passed)(void *state, const warp *w, const instruction *in, lanes active);
    /** The lanes have waited for the launch before theirs, with `griddepcontrol.wait`. */
    void (*predecessor_awaited)(void *state, const warp *w, lanes active);
    /** Its accesses are announced next. */
    void (*async_work_starts)(void *state, const struct async_work *work);
    /** A thread's wait has shown that the work has read its sources, or that it has ended. */
    void (*async_work_has_read)(void *state, const struct async_work *work);
    void (*async_work_ends)(void *state, const struct async_work *work);
    /** The lane's stack has grown from `start` to its top. The first `filled` bytes have values. */
    void (*stack_grows)(void *state, const warp *w, unsigned lane, uint32_t start, uint32_t filled);
    void (*argument_printed)(void *state, const printed_argument *p);
    /** The instruction has given `these` lanes a result that PTX leaves open, for that `cause`. */
    void (*result_unspecified)(void *state, const warp *w, const instruction *in, lanes these,
                               const char *cause);

    /** A shuffle, vote or `__syncwarp` is about to run for `group`, whose lanes gave `mask`. */
    void (*lanes_meet)(void *state, const warp *w, lanes group, lanes mask);
    /** A block's threads are all at a barrier, and are about to go on. `leader` is among them. */
    void (*block_meets)(void *state, const warp *leader);
    /** A warp has arrived at the named barrier `number`, which is for a part of its block. */
    void (*group_gathers)(void *state, const warp *w, const instruction *in, unsigned number,
                          lanes active);
    /** A named barrier is complete, and its `waiters` are about to go on. */
    void (*group_meets)(void *state, const warp *const *waiters, unsigned count, unsigned number);
    /** A cluster's barrier has two halves: all warps arrive, the cluster meets, and each leaves. */
    void (*warp_arrives)(void *state, const warp *w, const instruction *in, lanes active);
    void (*cluster_meets)(void *state, const cluster *c);
    void (*warp_leaves)(void *state, const warp *w);

    /** A thread has done something that a report may name before the launch ends. */
    void (*thread_suspected)(void *state, const struct culprit *who);
    void (*thread_blamed)(void *state, const struct culprit *who, const char *report);
} observer;

/** Turns on `instruction_starts` for the warp, until its block ends. */
static inline void trace(const warp *w)
{
    w->block->warps[w->index].is_traced = true;
}

/** What the observer keeps about the launch, which must have that observer. */
static inline void *state_in(const launch *l, const observer *o)
{
    const listener *each = l->listeners;

    while (each->observer != o)
        each++;
    return each->state;
}

/** Calls `event` with the other arguments, in each observer of the launch `l` that has it. */
#define ANNOUNCE(l, event, ...)                                                     \
    do {                                                                            \
        for (const listener *each = (l)->listeners; each->observer != NULL; each++) \
            if (each->observer->event != NULL)                                      \
                each->observer->event(each->state, __VA_ARGS__);                    \
    } while (0)

#endif
