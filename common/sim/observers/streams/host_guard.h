/**
 * @file
 * Catches the host at managed or pinned memory that a GPU might still be using.
 *
 * The host's code is not interpreted, so the pages themselves are protected. The first access to
 * one raises a signal, is held against the uses of that very byte, and then goes through.
 *
 * A page may hold both bytes that are in use and bytes that the host is free to touch, and a system
 * call on those must not fail. So such a page is protected only while system_call_trap.h works.
 */
#ifndef SIM_OBSERVERS_STREAMS_HOST_GUARD_H
#define SIM_OBSERVERS_STREAMS_HOST_GUARD_H

/** Protects just the pages that unawaited work uses. Call it whenever those may have changed. */
void host_guard_update(void);

/** Opens all pages, for the simulator's own work. */
void host_guard_lift(void);

#endif
