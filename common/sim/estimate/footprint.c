#include "sim/estimate/footprint.h"

#include "host/memory.h"

#include <stdlib.h>
#include <string.h>

static uint64_t last_version;

static void release_version(void *kept)
{
    (void)kept;
}

static uint64_t *version_in(allocation *a)
{
    uint64_t *version = heap_attachment(a, sizeof *version, release_version);

    if (*version == 0)
        *version = ++last_version;
    return version;
}

uint64_t version_of(allocation *a)
{
    return *version_in(a);
}

void array_has_changed(allocation *a)
{
    *version_in(a) = ++last_version;
}

touched_array *footprint_entry(footprint *f, allocation *a)
{
    for (size_t i = f->count; i-- > 0;)
        if (f->arrays[i].address == a->address)
            return &f->arrays[i];

    touched_array *added = APPEND(f->arrays, f->count);
    *added = (touched_array){a->address, a->bytes, version_of(a)};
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
    allocation *a = heap_find(use->address);

    return a != NULL && a->data != NULL && a->bytes == use->bytes ? a : NULL;
}
