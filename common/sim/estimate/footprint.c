#include "sim/estimate/footprint.h"

#include "host/memory.h"

#include <stdlib.h>
#include <string.h>

static void free_version(void *kept)
{
    (void)kept;
}

/** No two versions on a device are the same, so a new array is never taken for a freed one. */
static uint64_t new_version(device *d)
{
    uint64_t *last = attachment_in(&d->attachments, sizeof *last, free_version);

    return ++*last;
}

static uint64_t *version_in(allocation *a)
{
    uint64_t *version = attachment_in(&a->attachments, sizeof *version, free_version);

    if (*version == 0)
        *version = new_version(a->device);
    return version;
}

uint64_t version_of(allocation *a)
{
    return *version_in(a);
}

void array_has_changed(allocation *a)
{
    *version_in(a) = new_version(a->device);
}

touched_array *footprint_entry(footprint *f, allocation *a)
{
    for (size_t i = f->count; i-- > 0;)
        if (f->arrays[i].address == a->address)
            return &f->arrays[i];

    touched_array *added = APPEND(f->arrays, f->count);
    *added = (touched_array){a->device, a->address, a->bytes, version_of(a)};
    added->saved_bytes = a->bytes < MAX_SAVED_BYTES ? a->bytes : MAX_SAVED_BYTES;
    added->saved = memcpy(allocate(added->saved_bytes, 1), a->data, added->saved_bytes);
    return added;
}

footprint footprint_copy(const footprint *f)
{
    footprint copy = {0};

    for (size_t i = 0; i < f->count; i++) {
        touched_array *use = APPEND(copy.arrays, copy.count);

        *use = f->arrays[i];
        use->saved = memcpy(allocate(use->saved_bytes, 1), use->saved, use->saved_bytes);
    }
    return copy;
}

footprint footprint_renew(const footprint *f)
{
    footprint renewed = {0};

    for (size_t i = 0; i < f->count; i++) {
        const touched_array *old = &f->arrays[i];

        if (array_of(old) == NULL)
            continue;

        touched_array *use = footprint_entry(&renewed, array_of(old));
        use->is_read = old->is_read;
        use->is_written = old->is_written;
        use->stored_bytes = old->stored_bytes;
    }
    return renewed;
}

void footprint_free(footprint *f)
{
    for (size_t i = 0; i < f->count; i++)
        free(f->arrays[i].saved);
    free(f->arrays);
    *f = (footprint){0};
}

allocation *array_of(const touched_array *use)
{
    allocation *a = heap_find(use->device, use->address);

    return a != NULL && a->data != NULL && a->bytes == use->bytes ? a : NULL;
}
