/**
 * @file
 * From a shape at which a step is wrong to the smallest one, which can be followed by hand.
 *
 * The batch is shrunk first, and then each size in turn: by doubling up from its least value until
 * the step fails, and then by halving the gap to the last that passed.
 */
#ifndef VERIFY_SHRINK_H
#define VERIFY_SHRINK_H

#include "verify/trial.h"

/**
 * The smallest shape that the search finds at which `fails` is true, with no size below that of
 * `least`. It must be true at the shape `at`.
 */
shape shrink_shape(const step *s, shape at, shape least,
                   bool (*fails)(const problem *p, void *context), void *context);

/**
 * Returns the reason, the diagnosis and the numbers of the smallest failure that it finds. `name`
 * follows the shape that is being tried, since a step may crash there.
 */
const char *shrink_failure(const step *s, shape at, const verdict *found, shape least,
                           uint64_t seed, const char **name);

#endif
