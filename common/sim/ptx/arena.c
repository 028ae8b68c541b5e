#include "sim/ptx/arena.h"

#include "host/memory.h"

#include <stdlib.h>
#include <string.h>

struct arena_piece {
    struct arena_piece *older;
    max_align_t data[];
};

void *arena_allocate(arena *a, size_t count, size_t element_size)
{
    struct arena_piece *piece = allocate(1, sizeof *piece + count * element_size);

    piece->older = a->newest;
    a->newest = piece;
    return piece->data;
}

void *arena_grow(arena *a, void *array, size_t count, size_t element_size)
{
    if (array == NULL)
        return arena_allocate(a, 1, element_size);
    if ((count & (count - 1)) == 0 && count > 0)
        return memcpy(arena_allocate(a, 2 * count, element_size), array, count * element_size);
    memset((char *)array + count * element_size, 0, element_size);
    return array;
}

void arena_free(arena *a)
{
    while (a->newest != NULL) {
        struct arena_piece *older = a->newest->older;

        free(a->newest);
        a->newest = older;
    }
}
