/**
 * @file
 * Memory that is freed all at once, so that a parse can be abandoned at any point.
 */
#ifndef SIM_PTX_ARENA_H
#define SIM_PTX_ARENA_H

#include <stddef.h>

typedef struct {
    struct arena_piece *newest;
} arena;

/** Zeroed memory. */
void *arena_allocate(arena *a, size_t count, size_t element_size);

/** Like grow() in host/memory.h. */
void *arena_grow(arena *a, void *array, size_t count, size_t element_size);

void arena_free(arena *a);

/** Adds a zeroed element to `array`, counts it, and yields its address. */
#define ARENA_APPEND(a, array, count) \
    ((array) = arena_grow((a), (array), (count), sizeof(__typeof__(*(array)))), &(array)[(count)++])

#endif
