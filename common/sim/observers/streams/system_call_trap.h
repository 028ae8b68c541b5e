/**
 * @file
 * Hears of the program's system calls before the kernel does.
 *
 * The kernel raises no signal when it meets a protected page: it fails the call. So host_guard.h
 * must open the pages that a call may touch. Linux's *syscall user dispatch* turns each call of one
 * thread into a signal, which makes that possible for every call, whichever library makes it.
 */
#ifndef SIM_OBSERVERS_STREAMS_SYSTEM_CALL_TRAP_H
#define SIM_OBSERVERS_STREAMS_SYSTEM_CALL_TRAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    /** A call such as `read` is about to use those bytes, and no others. */
    void (*before_transfer)(uint64_t address, size_t bytes, bool writes_them);
    /** A call is about to be made that may touch any memory. The trap is off from then on. */
    void (*before_any_other)(void);
} system_call_listener;

/**
 * Whether every call of the program can be trapped. That takes x86-64, Linux 5.11, and a program
 * that has only ever had one thread.
 */
bool system_call_trap_prepare(const system_call_listener *listener);

/** Turns the trap on, after it has been prepared, or off. */
void system_call_trap_set(bool is_on);

#endif
