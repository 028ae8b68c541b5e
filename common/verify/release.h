/**
 * @file
 * Freeing device memory without disturbing the next measurement.
 */
#ifndef VERIFY_RELEASE_H
#define VERIFY_RELEASE_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * `cudaFree` returns at once, and the driver then clears the memory in the background. Whatever
 * runs meanwhile shares the bandwidth with that, so this waits until it is over.
 */
void release_on_device(void *array, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
