/**
 * @file
 * A wrong result in numbers: the input, what was wanted, and what came.
 */
#ifndef VERIFY_EXAMPLE_H
#define VERIFY_EXAMPLE_H

#include "verify/track.h"

#include <string.h>

/** Each example starts with this. */
#define EXAMPLE_START "\ninput "

/** A failure's reason without the example that may follow it. NULL stays NULL. */
static inline const char *without_example(const char *reason)
{
    const char *example = strstr(or_empty(reason), EXAMPLE_START);

    return example != NULL ? format("%.*s", (int)(example - reason), reason) : reason;
}

/**
 * A line for each, which starts with a line break. It has all values of a small array, and of a
 * large one those around the output's element `wrong`. The operands are on the host.
 */
const char *example_text(const track *t, const problem *p, const operands *o, size_t wrong);

/** With up to six digits, and no sign on a zero or a NaN. */
const char *number_text(double value);

#endif
