/**
 * @file
 * Running work in a process of its own.
 *
 * After a bad access a CUDA process can launch nothing more, and a bad access on the CPU ends it.
 * With a process for each step, one broken step leaves the others' verdicts alone.
 */
#ifndef HOST_ISOLATE_H
#define HOST_ISOLATE_H

#include "host/text.h"

typedef enum { WORK_HAS_RETURNED, WORK_HAS_FAILED, WORK_WAS_CUT_SHORT } isolated_end;

/**
 * Calls `work(state)` in a child process. What the child writes to the `size` bytes at `state` is
 * copied back even if it ends early, and the strings that it makes with format() stay valid.
 * If the child calls fail(), crashes or exits, `why` gets the reason. The calling process must
 * not have used a GPU.
 */
isolated_end isolate(void (*work)(void *state), void *state, size_t size, const char **why);

#endif
