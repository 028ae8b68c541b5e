#include "sim/observers/streams/uses.h"

#include "host/memory.h"
#include "sim/machine/access.h"
#include "sim/machine/report.h"
#include "sim/observers/observers.h"
#include "sim/observers/streams/waiters.h"

#include <stdlib.h>

enum { WORDS = USE_PAGE_BYTES / 64 };

typedef struct use {
    struct use *next; /**< The next older use of the page. */
    const operation *by;
    use_kind kind;
    bool has_rivals; /**< Some use of its page would race with it, if they shared a byte. */
    uint64_t bytes[WORDS];
} use;

typedef struct {
    size_t count;
    use *lists[];
} page_table;

static void free_pages(void *kept)
{
    page_table *pages = kept;

    for (size_t i = 0; i < pages->count; i++) {
        for (use *u = pages->lists[i], *next; u != NULL; u = next) {
            next = u->next;
            free(u);
        }
    }
}

static use **list_at(allocation *a, uint64_t address)
{
    const size_t count = a->bytes / USE_PAGE_BYTES + 2;
    page_table *pages =
        attachment_in(&a->attachments, sizeof *pages + count * sizeof(use *), free_pages);

    pages->count = count;
    return &pages->lists[address / USE_PAGE_BYTES - a->address / USE_PAGE_BYTES];
}

/** The bits of word `word` that stand for the page's bytes from `start` up to `end`. */
static uint64_t bits_of(size_t word, size_t start, size_t end)
{
    return low_bits(end - word * 64) & ~low_bits(start > word * 64 ? start - word * 64 : 0);
}

/** The first byte from `start` up to `end` that the use has touched, or `end`. */
static size_t first_shared(const use *u, size_t start, size_t end)
{
    for (size_t word = start / 64; word * 64 < end; word++)
        if ((u->bytes[word] & bits_of(word, start, end)) != 0)
            return word * 64 + __builtin_ctzll(u->bytes[word] & bits_of(word, start, end));
    return end;
}

static bool is_covered_by(const use *older, const use *newer)
{
    for (size_t word = 0; word < WORDS; word++)
        if ((older->bytes[word] & ~newer->bytes[word]) != 0)
            return false;
    return true;
}

/**
 * Drops the uses that the host has waited for, and those that the newest use of this `kind` in the
 * current stream covers.
 */
static void prune(const operation *current, use **link, use_kind kind)
{
    const use *newest = NULL;

    while (*link != NULL) {
        use *u = *link;
        const bool is_alike = u->by->stream == current->stream && u->kind == kind;

        if (host_has_awaited(u->by) || (is_alike && newest != NULL && is_covered_by(u, newest))) {
            *link = u->next;
            free(u);
            continue;
        }
        if (is_alike && newest == NULL)
            newest = u;
        link = &u->next;
    }
}

static bool is_rival(const operation *current, const use *u, use_kind kind)
{
    return ((u->kind | kind) & USE_WRITES) && !(u->kind & kind & USE_IS_STRONG) &&
           !operation_precedes(u->by, current);
}

static use *current_use(const operation *current, use **list, use_kind kind)
{
    for (use *u = *list; u != NULL && u->by == current; u = u->next)
        if (u->kind == kind)
            return u;

    use *added = allocate(1, sizeof *added);
    prune(current, list, kind);
    *added = (use){*list, current, kind};
    for (const use *u = *list; u != NULL && !added->has_rivals; u = u->next)
        added->has_rivals = is_rival(current, u, kind);
    return *list = added;
}

/** Who touches some bytes: a thread, or if `who.in` is NULL the operation itself. */
typedef struct {
    const operation *operation;
    allocation *allocation;
    use_kind kind;
    culprit who;
} toucher;

static void report_race(const toucher *t, const use *rival, uint64_t address)
{
    const operation *current = t->operation, *other = rival->by;
    const extent e = extent_of(t->allocation);

    if (!hazard_is_new(t->allocation->device,
                       t->who.in != NULL ? t->who.in->source->where : host_site_line(current->site),
                       host_site_line(other->site)))
        return;

    const bool has_default =
        current->stream->kind == LEGACY_STREAM || other->stream->kind == LEGACY_STREAM;
    const char *text = format(
        "race between streams: %s %s %s, which %s%s may still be %s in another stream.\n%sPut both "
        "in one stream. Or record an event after the first, and before the second let its stream "
        "wait for that, with cudaStreamWaitEvent.%s",
        t->who.in != NULL ? "this" : current->name, t->kind & USE_WRITES ? "writes" : "reads",
        extent_place(&e, address), other->name, at_site(other->site),
        rival->kind & USE_WRITES ? "writing" : "reading",
        has_default ? "The default stream and a non-blocking one do not wait for each other. " : "",
        allocation_history(t->allocation));
    if (t->who.in != NULL)
        hazard(t->who, "%s", text);
    else
        host_hazard(current->site, "%s", text);
}

static void check_rivals(const toucher *t, const use *list, uint64_t page, size_t start, size_t end)
{
    for (const use *u = list; u != NULL; u = u->next)
        if (first_shared(u, start, end) < end && is_rival(t->operation, u, t->kind))
            report_race(t, u, page + first_shared(u, start, end));
}

static void touch(const toucher *t, uint64_t address, uint64_t end_address)
{
    for (use **list = list_at(t->allocation, address); address < end_address; list++) {
        const uint64_t page = address & -(uint64_t)USE_PAGE_BYTES;
        const size_t start = address - page;
        const size_t end =
            end_address - page < USE_PAGE_BYTES ? end_address - page : USE_PAGE_BYTES;
        use *recorded = t->operation->blocks_host ? NULL : current_use(t->operation, list, t->kind);

        if (recorded == NULL || recorded->has_rivals)
            check_rivals(t, *list, page, start, end);
        for (size_t word = start / 64; recorded != NULL && word * 64 < end; word++)
            recorded->bytes[word] |= bits_of(word, start, end);
        address = page + end;
    }
}

void uses_add(const operation *o, allocation *a, uint64_t address, size_t bytes, use_kind kind)
{
    touch(&(toucher){o, a, kind}, address, address + bytes);
}

static bool races_with_host(const use *u, use_kind kind)
{
    return ((u->kind | kind) & USE_WRITES) && !(u->kind & USE_IS_FOR_HOST) &&
           !u->by->signals_host && !host_has_awaited(u->by);
}

/** The end of those bytes, or of the allocation if that comes first. */
static uint64_t end_within(const allocation *a, uint64_t address, size_t bytes)
{
    return address + bytes < a->address + a->bytes ? address + bytes : a->address + a->bytes;
}

const operation *uses_against_host(allocation *a, uint64_t address, size_t bytes, use_kind kind)
{
    const uint64_t end_address = end_within(a, address, bytes);

    for (uint64_t page = address & -(uint64_t)USE_PAGE_BYTES; page < end_address;
         page += USE_PAGE_BYTES) {
        const size_t start = page < address ? address - page : 0;
        const size_t end =
            end_address - page < USE_PAGE_BYTES ? end_address - page : USE_PAGE_BYTES;

        for (const use *u = *list_at(a, page); u != NULL; u = u->next)
            if (races_with_host(u, kind) && first_shared(u, start, end) < end)
                return u->by;
    }
    return NULL;
}

static bool fills_page(allocation *a, uint64_t page, use_kind kind)
{
    const size_t end = end_within(a, page, USE_PAGE_BYTES) - page;

    for (size_t word = 0; word * 64 < end; word++) {
        uint64_t unused = bits_of(word, 0, end);

        for (const use *u = *list_at(a, page); u != NULL && unused != 0; u = u->next)
            unused &= races_with_host(u, kind) ? ~u->bytes[word] : UINT64_MAX;
        if (unused != 0)
            return false;
    }
    return true;
}

bool uses_fill(allocation *a, uint64_t address, size_t bytes, use_kind kind)
{
    for (uint64_t page = address; page < end_within(a, address, bytes); page += USE_PAGE_BYTES)
        if (!fills_page(a, page, kind))
            return false;
    return true;
}

/** The usual case, and a quick one: the launch has used that page in this way, and has no rival. */
static bool touches_again(const operation *current, use *newest, use_kind kind, uint64_t address,
                          uint64_t bits)
{
    if (newest == NULL || newest->by != current || newest->kind != kind || newest->has_rivals)
        return false;
    newest->bytes[address % USE_PAGE_BYTES / 64] |= bits;
    return true;
}

/** An access is aligned, so its bits lie in one word. */
static void touch_lanes(const warp_access *a, allocation *target, lanes these, use_kind kind)
{
    const operation *current = a->warp->block->launch->operation;
    use *const *lists = list_at(target, target->address);
    const uint64_t first_page = target->address / USE_PAGE_BYTES, ones = low_bits(a->bytes);

    FOR_LANES (lane, a->is_uniform ? these & -these : these) {
        const uint64_t address = a->addresses[lane];

        if (!touches_again(current, lists[address / USE_PAGE_BYTES - first_page], kind, address,
                           ones << address % 64))
            touch(&(toucher){current, target, kind, culprit_of(a->warp, a->in, lane)}, address,
                  address + a->bytes);
    }
}

SIMD_FUNCTION static void note_access(void *state, const warp_access *a)
{
    (void)state;
    const bool is_strong = a->in->flags & IS_ORDERED;
    const use_kind kind = (a->kind != READS ? USE_WRITES : 0) | (is_strong ? USE_IS_STRONG : 0) |
                          (is_strong && a->in->scope == SYSTEM_SCOPE ? USE_IS_FOR_HOST : 0);

    for (int i = 0; i < a->part_count; i++)
        if (a->parts[i].extent.allocation != NULL)
            touch_lanes(a, a->parts[i].extent.allocation, a->parts[i].members, kind);
    if (is_strong && a->in->steers)
        waiters_note_look(a);
    if ((kind & USE_IS_FOR_HOST) && (a->in->flags & RELEASES))
        a->warp->block->launch->operation->signals_host = true;
}

static void note_fence(void *state, const warp *w, const instruction *in, lanes active)
{
    (void)state, (void)active;
    w->block->launch->operation->signals_host |= in->scope == SYSTEM_SCOPE;
}

static void end_launch(void *state, const launch *l)
{
    (void)state;
    l->operation->has_printed = l->has_printed;
    waiters_end_launch(l);
}

const observer streams_observer = {
    .launch_ends = end_launch,
    .memory_accessed = note_access,
    .fence_passed = note_fence,
};
