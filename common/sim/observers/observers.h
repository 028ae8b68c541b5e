/**
 * @file
 * The observers that check and count. Each listens to machine/events.h, and api/ chooses among
 * them.
 */
#ifndef SIM_OBSERVERS_OBSERVERS_H
#define SIM_OBSERVERS_OBSERVERS_H

#include "sim/machine/events.h"

/** Reports barriers and collectives that not all of their threads reach. */
extern const observer arrivals_observer;

/** Follows which accesses the launch's synchronisation puts in order. It reports nothing. */
extern const observer ordering_observer;

/**
 * Reports races within a launch, and uses of copies that have not landed. It must come after
 * ::ordering_observer in the launch's list.
 */
extern const observer races_observer;

/** Reports groups of warps that share a named barrier. It must come after ::ordering_observer. */
extern const observer barrier_numbers_observer;

/** Reports uses of another block's shared memory before its start or after its end. */
extern const observer remote_shared_observer;

/** Reports a thread that follows a pointer to the local memory of another. */
extern const observer local_pointers_observer;

/** Reports a wrong distance between the rows of a pitched allocation. List it before
 * ::undefined_observer. */
extern const observer pitch_observer;

/** Gives the notes of slips.h. It is for a user's own program. */
extern const observer slips_observer;

/** Reports uses of a value that nothing has written. */
extern const observer undefined_observer;

/** Reports `__ldg()` and its like of what the launch has changed. It follows ::races_observer. */
extern const observer read_only_observer;

/** Reports reads of shared memory that a thread would have refilled, had it stayed in its loop. */
extern const observer leftovers_observer;

/** Reports a `printf` whose format does not match its arguments. */
extern const observer formats_observer;

/** Gives a note on a kernel with two `extern __shared__` arrays. */
extern const observer dynamic_shared_observer;

/**
 * Reports races between a launch and other streams' work, and records the bytes that the host must
 * not touch until it has waited. The launch needs an `operation`.
 */
extern const observer streams_observer;

/**
 * Reports a launch that uses its predecessor's memory before it has waited for that. The launch
 * needs an `operation` that has an `overlapped`. List it before ::streams_observer.
 */
extern const observer early_start_observer;

/** Reports the registers of a `wgmma` that are used before its wait, or without its fence. */
extern const observer wgmma_registers_observer;

/** Adds what Nsight Compute would have counted to the profile in the device's settings. */
extern const observer counters_observer;

/** Sets the `in_flight` of the launch that ::counters_observer, listed before it, has just added.
 */
extern const observer in_flight_observer;

#endif
