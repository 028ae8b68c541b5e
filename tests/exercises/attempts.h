/**
 * @file
 * Grades the steps that a test program links, so that nothing has to be compiled.
 */
#ifndef TESTS_EXERCISES_ATTEMPTS_H
#define TESTS_EXERCISES_ATTEMPTS_H

#include "exercises/catalogue.h"
#include "exercises/grade.h"
#include "support/cases.h"
#include "support/steps.h"

grade grade_with_seeds(const step *s, const exercise *e, seed_range seeds);

/** The grade at the goal's shapes alone. */
grade grade_at_goal(const step *s, const exercise *e);

static inline grade grade_of(const char *id, const exercise *e)
{
    return grade_with_seeds(step_named(id), e, (seed_range){1, 1});
}

/** A track's first exercise is held against what an earlier day had. Empty if there is nothing. */
const char *step_before(const exercise *e);

/** It has turned the problem down, or is right only on easier terms. */
bool falls_short(const grade *g);

#endif
