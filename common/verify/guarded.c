#include "verify/guarded.h"

#include "driver/backend.h"
#include "driver/cuda_check.h"
#include "host/memory.h"

#include <stdlib.h>
#include <string.h>

enum { GUARD_COUNT = 1 << 14, POISON_BYTE = 0xff };

static void copy(const guarded *array, void *to, const void *from, size_t count)
{
    if (array->owner == ON_CPU)
        memcpy(to, from, count * sizeof(float));
    else
        CUDA_CHECK(cudaMemcpy(to, from, count * sizeof(float), cudaMemcpyDefault));
}

/** A signalling NaN that is different everywhere: neither copying nor arithmetic preserves it. */
static uint32_t guard_word(const guarded *array, size_t position)
{
    return 0x7f800000 | (array->signature % 127 + 1) << 15 | (uint32_t)position;
}

guarded guarded_allocate(size_t count, processor owner)
{
    static uint32_t arrays_made;
    static uint32_t zones[2 * GUARD_COUNT];
    const size_t guard_count = owner == ON_GPU && backend_is_simulated ? 0 : GUARD_COUNT;
    guarded array = {NULL, count, guard_count, owner, arrays_made++};
    void *memory;

    if (count == 0)
        return (guarded){0};
    if (owner == ON_CPU)
        memory = allocate(count + 2 * guard_count, sizeof(float));
    else
        CUDA_CHECK(cudaMalloc(&memory, (count + 2 * guard_count) * sizeof(float)));
    array.data = (float *)memory + guard_count;

    for (size_t i = 0; i < 2 * guard_count; i++)
        zones[i] = guard_word(&array, i);
    copy(&array, memory, zones, guard_count);
    copy(&array, array.data + count, zones + guard_count, guard_count);
    return array;
}

void guarded_free(guarded *array)
{
    if (array->count > 0 && array->owner == ON_CPU)
        free(array->data - array->guard_count);
    else if (array->count > 0)
        CUDA_CHECK(cudaFree(array->data - array->guard_count));
    *array = (guarded){0};
}

void guarded_poison(const guarded *array)
{
    if (array->count > 0 && array->owner == ON_CPU)
        memset(array->data, POISON_BYTE, array->count * sizeof(float));
    else if (array->count > 0)
        CUDA_CHECK(cudaMemset(array->data, POISON_BYTE, array->count * sizeof(float)));
}

bool guarded_is_poison(float value)
{
    uint32_t bits;

    memcpy(&bits, &value, sizeof bits);
    return bits == POISON_BYTE * 0x01010101U;
}

void guarded_write(const guarded *array, const float *values)
{
    copy(array, array->data, values, array->count);
}

void guarded_read(const guarded *array, float *values)
{
    copy(array, values, array->data, array->count);
}

bool guarded_find_damage(const guarded *array, ptrdiff_t *index)
{
    static uint32_t zones[2 * GUARD_COUNT];
    const size_t size = array->guard_count;

    if (size == 0)
        return false;
    copy(array, zones, array->data - size, size);
    copy(array, zones + size, array->data + array->count, size);
    for (size_t distance = 0; distance < size; distance++) {
        const size_t after = size + distance, before = size - 1 - distance;

        *index = (ptrdiff_t)(array->count + distance);
        if (zones[after] != guard_word(array, after))
            return true;
        *index = -1 - (ptrdiff_t)distance;
        if (zones[before] != guard_word(array, before))
            return true;
    }
    return false;
}
