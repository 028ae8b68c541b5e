/**
 * @file
 * Catches the host touching managed or pinned memory that a GPU might still be using.
 *
 * The host's code is not interpreted, so the pages themselves are protected. The first access to
 * one raises a signal, is checked against the uses of that very byte, and then goes through.
 *
 * A page may hold both bytes that are in use and bytes that the host is free to touch, and a system
 * call on those must not fail. So such a page is protected only while system calls can be trapped.
 */
#ifndef SIM_RUNTIME_PAGE_PROTECTION_H
#define SIM_RUNTIME_PAGE_PROTECTION_H

/** Protects just the pages that unawaited work uses. Call it whenever those may have changed. */
void page_protection_update(void);

/** Opens all pages, for the simulator's own work. */
void page_protection_lift(void);

#endif
