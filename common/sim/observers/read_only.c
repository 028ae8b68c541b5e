/**
 * @file
 * Finds reads through the read-only cache of bytes that the same launch has changed.
 *
 * `__ldg()`, a `const __restrict__` pointer and a texture all promise that the data stay as they
 * are until the kernel ends. So no barrier or fence refreshes that cache, and the compiler may move
 * such a read ahead of any write. To read first and write afterwards, as a kernel that works in
 * place does, gets the right value all the same, and is not reported.
 */
#include "host/memory.h"
#include "sim/machine/access.h"
#include "sim/machine/report.h"
#include "sim/observers/observers.h"

enum { REGION_BYTES = 16 * 1024, WORD_BITS = 64 };

/** A piece of an allocation in which the launch has changed something. */
typedef struct {
    const instruction *last_writer;
    uint64_t changed[REGION_BYTES / WORD_BITS]; /**< One bit for each byte. */
} region;

typedef struct {
    uint64_t address; /**< Of the allocation. */
    region **regions; /**< NULL for each region that is unchanged. */
} changed_array;

typedef struct {
    changed_array *arrays;
    size_t array_count;
} changes;

static region **regions_of(const changes *self, const extent *e)
{
    for (size_t i = self->array_count; i-- > 0;)
        if (self->arrays[i].address == e->address)
            return self->arrays[i].regions;
    return NULL;
}

/** An access is aligned to its size, so its bits lie in one word. */
static uint64_t bits_of(const warp_access *a, uint64_t offset)
{
    return low_bits(a->bytes) << offset % WORD_BITS;
}

static void record_write(changes *self, const warp_access *a, const extent *e, lanes writers)
{
    arena *memory = &a->warp->block->launch->memory;
    region **regions = regions_of(self, e);

    if (regions == NULL) {
        regions = arena_allocate(memory, e->bytes / REGION_BYTES + 1, sizeof(region *));
        *ARENA_APPEND(memory, self->arrays, self->array_count) =
            (changed_array){e->address, regions};
    }
    FOR_LANES (lane, writers) {
        const uint64_t offset = a->addresses[lane] - e->address;
        region **c = &regions[offset / REGION_BYTES];

        if (*c == NULL)
            *c = arena_allocate(memory, 1, sizeof **c);
        (*c)->last_writer = a->in;
        (*c)->changed[offset % REGION_BYTES / WORD_BITS] |= bits_of(a, offset);
    }
}

static void report(const warp_access *a, const extent *e, unsigned lane, const instruction *writer)
{
    device *d = device_of(a->warp);
    const location where = a->in->source->where;
    culprit who = culprit_of(a->warp, a->in, lane);

    // If nothing orders the write before the read, the line has been named in a race already.
    if (hazard_has_named(d, where) || !hazard_is_new(d, where, writer->source->where))
        return;
    who.address = a->addresses[lane];
    hazard(who,
           "stale read: this reads %s through the read-only cache, after the same launch has "
           "changed it. The launch writes that array at %s.\nA card may return the old value, even "
           "after a barrier or a fence. %s",
           extent_place(e, who.address), mention(d, writer->source->where),
           a->in->is_plain_access
               ? "Read it without __ldg(), through a pointer that is not __restrict__."
               : "Write to a second array, or read the texture in a later launch.");
}

static void check_read(const changes *self, const warp_access *a, const extent *e, lanes readers)
{
    region *const *regions = regions_of(self, e);

    FOR_LANES (lane, regions != NULL ? readers : 0) {
        const uint64_t offset = a->addresses[lane] - e->address;
        const region *c = regions[offset / REGION_BYTES];

        if (c != NULL && (c->changed[offset % REGION_BYTES / WORD_BITS] & bits_of(a, offset))) {
            report(a, e, lane, c->last_writer);
            return;
        }
    }
}

static void follow_access(void *state, const warp_access *a)
{
    for (int i = 0; i < a->part_count && (a->kind != READS || a->in->is_non_coherent); i++) {
        const extent *e = &a->parts[i].extent;

        // A kernel may call malloc so often that a search among those allocations would be slow.
        if (!is_global(e) || e->allocation->kind == KERNEL_HEAP)
            continue;
        if (a->kind == READS)
            check_read(state, a, e, a->parts[i].members);
        else
            record_write(state, a, e, a->parts[i].members & ~a->unchanging);
    }
}

static bool has_read_only_loads(const program *p)
{
    for (size_t pc = 0; pc < p->code_length; pc++)
        if (p->code[pc].is_non_coherent)
            return true;
    return false;
}

const observer read_only_observer = {
    .applies_to = has_read_only_loads,
    .state_bytes = sizeof(changes),
    .memory_accessed = follow_access,
};
