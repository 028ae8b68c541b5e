#include "step/step.h"

#include "host/memory.h"
#include "verify/track.h"

#include <stdlib.h>
#include <string.h>

static step *steps;
static size_t step_count;

static int in_teaching_order(const void *first, const void *second)
{
    const step *a = first, *b = second;

    // The tracks that prepare for a day's FWT come before it, and one that builds on it after.
    if (a->track->closes_the_day != b->track->closes_the_day)
        return a->track->closes_the_day ? 1 : -1;
    return strcmp(a->id, b->id);
}

void step_register(const step *s)
{
    *APPEND(steps, step_count) = *s;
    qsort(steps, step_count, sizeof *steps, in_teaching_order);
}

const step *step_list(size_t *count)
{
    *count = step_count;
    return steps;
}
