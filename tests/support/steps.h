/**
 * @file
 * Finding one of the steps that a test program links.
 */
#ifndef TESTS_SUPPORT_STEPS_H
#define TESTS_SUPPORT_STEPS_H

#include "step/step.h"

#include <criterion/criterion.h>
#include <string.h>

/** Skips the test if the build's target lacks what the step needs. */
static inline const step *step_named(const char *id)
{
    size_t count;
    const step *s = step_list(&count), *end = s + count;

    while (s < end && strcmp(s->id, id) != 0)
        s++;
    cr_assert(s < end, "there is no %s", id);
    if (!need_is_met(s->needs, BUILT_FOR))
        cr_skip_test("%s needs another card", id);
    return s;
}

#endif
