/**
 * @file
 * Tries out the simulator's advice to add a barrier, before a student follows it.
 *
 * A wrong index makes two threads meet that never should, which looks just like a missing barrier.
 * With all warps of a block in step, a kernel that lacks only barriers is right, and one with a
 * wrong index is still wrong.
 */
#ifndef VERIFY_LOCKSTEP_H
#define VERIFY_LOCKSTEP_H

#include "sim/public/options.h"
#include "verify/trial.h"

#include <string.h>

/**
 * For a case that has ended in the report of a race: NULL if barriers can cure it. Otherwise other
 * advice, with what is still wrong. The calls run in a process of their own.
 */
const char *advice_beyond_barrier(const step *s, const trial_case *c, shape least);

/** `report` with `advice` in place of its own, unless `advice` is NULL or empty. */
static inline const char *with_advice(const char *report, const char *advice)
{
    const char *own = strstr(or_empty(report), RACE_ADVICE_START);

    return own != NULL && has_text(advice)
               ? format("%.*s" RACE_ADVICE_START "%s", (int)(own - report), report, advice)
               : report;
}

#endif
