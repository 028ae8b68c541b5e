/**
 * @file
 * Host memory: how much is left, and allocations that need no check by their caller.
 */
#ifndef HOST_MEMORY_H
#define HOST_MEMORY_H

#include <stddef.h>

/** The number after `key` at the start of a line of `path`, times `unit`. SIZE_MAX if none. */
size_t system_number(const char *path, const char *key, size_t unit);

/** The bytes that this process can take without swapping or meeting its container's limit. */
size_t host_free_bytes(void);

/** Zeroed memory for `count` elements. Ends the program if there is none. */
void *allocate(size_t count, size_t element_size);

/** Page-aligned memory that is not zeroed. Release it with free(). */
void *allocate_pages(size_t bytes);

/**
 * Like allocate_pages(), but in huge pages if the system has them, which are far quicker to touch
 * for the first time. Not for arrays whose use is timed: strides of a power of two then collide in
 * the CPU's caches.
 */
void *allocate_huge_pages(size_t bytes);

/** Zeroed memory, shared with the processes that are forked later. Release it with munmap(). */
void *allocate_shared(size_t bytes);

/**
 * Makes room for element number `count` in an array that has only ever grown through this call.
 * The new element is zeroed. Returns the array, which may have moved.
 */
void *grow(void *array, size_t count, size_t element_size);

/** Adds a zeroed element to `array`, counts it, and yields its address. */
#define APPEND(array, count) \
    ((array) = grow((array), (count), sizeof(__typeof__(*(array)))), &(array)[(count)++])

/** The number of elements in an array whose size the compiler knows. */
#define COUNT_OF(array) (sizeof(array) / sizeof(__typeof__(*(array))))

#endif
