/**
 * @file
 * Takes a host array through the device, a few vectors at a time.
 */
#ifndef APPS_TRANSFORM_AXIS_H
#define APPS_TRANSFORM_AXIS_H

#include <stddef.h>

/**
 * An array as `outer` x `length` x `inner`, the last running fastest. The middle is
 * transformed.
 */
typedef struct {
    size_t outer, length, inner;
} axis_layout;

/** What transform_axis() needs on the device, and on the host beside the array itself. */
size_t transform_device_bytes(axis_layout layout);
size_t transform_host_bytes(axis_layout layout);

/** In place. The array must not be empty. */
void transform_axis(float *values, axis_layout layout, double scale);

#endif
