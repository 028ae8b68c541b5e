/**
 * @file
 * Catches a kernel that has waited in vain for the host, or for a later launch.
 *
 * The CUDA runtime runs a launch to its end inside its call, so the kernel cannot see what is
 * written after that call. A kernel that waits for ever is reported as a deadlock. One that gives
 * up after a while goes on, with another result than a GPU's. So the word that it has polled is
 * remembered, and if that word changes while a GPU might still be running the kernel, the simulator
 * reports its own limit.
 */
#ifndef SIM_OBSERVERS_STREAMS_WAITERS_H
#define SIM_OBSERVERS_STREAMS_WAITERS_H

#include "sim/machine/access.h"

/** A volatile or atomic access is about to load a value that decides a branch. */
void waiters_note_look(const warp_access *a);

void waiters_end_launch(const launch *l);

/**
 * Reports a polled word that has changed too late. Call it before the host waits, and before each
 * operation begins and ends. `current` is the operation that is being done, or NULL.
 */
void waiters_check(device *d, const operation *current);

#endif
