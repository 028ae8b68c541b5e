/**
 * @file
 * One rank's shard of a quantum state, on its GPU. Each element is the *amplitude* of one answer,
 * and its squared magnitude is the probability of measuring that answer.
 */
#ifndef APPS_STATE_H
#define APPS_STATE_H

#include <stddef.h>
#include <vector_types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    float2 *amplitudes;  /**< The real part is `x`, and the imaginary one `y`. */
    size_t first, count; /**< Its place in the whole state. */
} state_shard;

typedef struct {
    size_t answer;
    float probability;
} measurement;

/** Makes the answer 0 certain. */
void state_reset(state_shard s);

/** Flips the sign at every place x for which `mask & x` has an odd number of ones. */
void state_flip_signs(state_shard s, size_t mask);

/** The answer that is likelier than all others together. Its probability is 0 if it is not here. */
measurement state_measure(state_shard s);

#ifdef __cplusplus
}
#endif

#endif
