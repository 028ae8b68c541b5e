/**
 * @file
 * Takes a host array through the device, a part at a time.
 */
#ifndef APPS_TRANSFORM_AXIS_H
#define APPS_TRANSFORM_AXIS_H

#include "npy.h"

/** An array as `outer` x `length` x `inner`. The last runs fastest; the middle is transformed. */
typedef struct {
    size_t outer, length, inner;
} axis_layout;

/** What transform_axis() needs on the device. */
size_t transform_device_bytes(const npy_array *array, axis_layout layout);

/** In place. The array must not be empty. False if finite values have overflowed their type. */
bool transform_axis(const npy_array *array, axis_layout layout, double scale);

#endif
