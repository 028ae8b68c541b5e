#include "sim/machine/heap.h"

#include "host/memory.h"
#include "sim/machine/addresses.h"

#include <stdlib.h>
#include <string.h>

/** Slots are handed out in a ring, so a stale pointer stays recognisable for a long time. */
static allocation slots[MOST_DEVICE_SLOTS];
static size_t next_slot;

enum { SURE_TO_FIT = 1 << 24 };

allocation *heap_allocate(size_t bytes, memory_kind kind)
{
    // Linux would promise more than it has, and kill the process when it is used.
    if (bytes > SURE_TO_FIT && bytes > host_free_bytes())
        return NULL;
    for (size_t tries = 0; tries < MOST_DEVICE_SLOTS; tries++) {
        const size_t slot = next_slot++ % MOST_DEVICE_SLOTS;
        allocation *a = &slots[slot];

        if (a->data != NULL)
            continue;
        *a = (allocation){device_address(slot), bytes, malloc(bytes + 1), kind};
        if (a->data == NULL)
            return NULL;
        memset(a->data, 0xff, bytes); // NaN, so that relying on it shows.
        return a;
    }
    return NULL;
}

void heap_free(allocation *a)
{
    free(a->data);
    a->data = NULL;
}

allocation *heap_find(uint64_t address)
{
    if (window_of(address) != DEVICE_WINDOW)
        return NULL;

    allocation *a = &slots[device_slot(address)];
    return a->address != 0 ? a : NULL;
}
