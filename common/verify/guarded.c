#include "verify/guarded.h"

#include "host/memory.h"
#include "step/backend.h"
#include "step/cuda_check.h"
#include "verify/release.h"

#include <stdlib.h>
#include <string.h>

enum { GUARD_BYTES = 1 << 16, POISON_BYTE = 0xff };

static size_t bytes_in(const guarded *array)
{
    return array->count * array->scalar_bytes;
}

static void copy(const guarded *array, void *to, const void *from, size_t bytes)
{
    if (array->owner == ON_CPU)
        memcpy(to, from, bytes);
    else
        CUDA_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

/**
 * Both zones, one after the other. Each word is a signalling NaN that is different everywhere:
 * neither copying nor arithmetic preserves it. Read as another float type, it is NaN or huge.
 */
static const char *zones_of(const guarded *array)
{
    static uint32_t words[2 * (GUARD_BYTES / sizeof(uint32_t))];

    for (uint32_t i = 0; i < array->guard_bytes / 2; i++)
        words[i] = 0x7f800000 | (array->signature % 127 + 1) << 15 | i;
    return (const char *)words;
}

guarded guarded_allocate(size_t count, size_t scalar_bytes, processor owner)
{
    static uint32_t arrays_made;
    const size_t guard = owner == ON_GPU && backend_is_simulated ? 0 : GUARD_BYTES;
    guarded array = {NULL, count, scalar_bytes, guard, owner, arrays_made++};
    void *memory;

    if (count == 0)
        return (guarded){0};
    if (owner == ON_CPU)
        memory = allocate_pages(bytes_in(&array) + 2 * guard);
    else
        CUDA_CHECK(cudaMalloc(&memory, bytes_in(&array) + 2 * guard));
    array.data = (char *)memory + guard;

    const char *zones = zones_of(&array);
    copy(&array, memory, zones, guard);
    copy(&array, array.data + bytes_in(&array), zones + guard, guard);
    return array;
}

void guarded_free(guarded *array)
{
    if (array->count > 0 && array->owner == ON_CPU)
        free(array->data - array->guard_bytes);
    else if (array->count > 0)
        release_on_device(array->data - array->guard_bytes, bytes_in(array));
    *array = (guarded){0};
}

void guarded_poison(const guarded *array)
{
    if (array->count > 0 && array->owner == ON_CPU)
        memset(array->data, POISON_BYTE, bytes_in(array));
    else if (array->count > 0)
        CUDA_CHECK(cudaMemset(array->data, POISON_BYTE, bytes_in(array)));
}

bool guarded_is_poison(const guarded *array, size_t index)
{
    uint64_t bits = UINT64_MAX;

    copy(array, &bits, array->data + index * array->scalar_bytes, array->scalar_bytes);
    return bits == UINT64_MAX;
}

void guarded_write(const guarded *array, const void *scalars)
{
    copy(array, array->data, scalars, bytes_in(array));
}

void guarded_read(const guarded *array, void *scalars)
{
    copy(array, scalars, array->data, bytes_in(array));
}

bool guarded_find_damage(const guarded *array, ptrdiff_t *index)
{
    static char found[2 * GUARD_BYTES];
    const char *written = zones_of(array);
    const size_t size = array->guard_bytes;

    if (size == 0)
        return false;
    copy(array, found, array->data - size, size);
    copy(array, found + size, array->data + bytes_in(array), size);
    for (size_t distance = 0; distance < size; distance++) {
        const size_t after = size + distance, before = size - 1 - distance;

        if (found[after] != written[after] || found[before] != written[before]) {
            const ptrdiff_t scalars = (ptrdiff_t)(distance / array->scalar_bytes);

            *index =
                found[after] != written[after] ? (ptrdiff_t)array->count + scalars : -1 - scalars;
            return true;
        }
    }
    return false;
}
