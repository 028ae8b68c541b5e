/**
 * @file
 * An array, on the host or the device, with a guard zone on either side.
 *
 * The zones hold NaN, so a read from them spoils the result, and a write to them is found
 * afterwards. In the simulator they are simply not mapped: the access itself is then reported,
 * with its line.
 */
#ifndef VERIFY_GUARDED_H
#define VERIFY_GUARDED_H

#include "driver/step.h"

#include <stdint.h>

typedef struct {
    float *data;
    size_t count;
    size_t guard_count; /**< Elements in each zone. */
    processor owner;
    uint32_t signature; /**< Makes these zones differ from any other array's. */
} guarded;

guarded guarded_allocate(size_t count, processor owner);
void guarded_free(guarded *array);

/** Fills the array with a NaN that guarded_is_poison() knows. */
void guarded_poison(const guarded *array);
bool guarded_is_poison(float value);

void guarded_write(const guarded *array, const float *values);
void guarded_read(const guarded *array, float *values);

/** True if a zone has changed. `index` is then the changed element nearest to the array. */
bool guarded_find_damage(const guarded *array, ptrdiff_t *index);

#endif
