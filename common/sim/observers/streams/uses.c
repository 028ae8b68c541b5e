#include "sim/observers/streams/uses.h"

#include "host/memory.h"
#include "sim/machine/access.h"
#include "sim/machine/report.h"
#include "sim/observers/observers.h"
#include "sim/observers/streams/stream_race.h"

#include <stdlib.h>

enum { WORDS = USE_PAGE_BYTES / 64 };

/** Of unordered operations that use the same bytes in the same way, about this many are kept. */
enum { UNORDERED_USES_KEPT = 64 };

typedef struct use {
    struct use *next; /**< The next older use of the page. */
    const operation *by;
    const struct use *follower; /**< The newest use of this page and kind, if that is another. */
    bool precedes_follower;
    use_kind kind;
    bool has_rivals; /**< Some use of its page would race with it, if they shared a byte. */
    uint64_t bytes[WORDS];
} use;

typedef struct {
    size_t count;
    use *lists[];
} page_table;

static void free_uses(use *list)
{
    for (use *next; list != NULL; list = next) {
        next = list->next;
        free(list);
    }
}

static void free_pages(void *kept)
{
    page_table *pages = kept;

    for (size_t i = 0; i < pages->count; i++)
        free_uses(pages->lists[i]);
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

/** Drops the uses that nothing can race with any more, or that a newer use stands for. */
static void prune(use **link, const use *added)
{
    const timeline *t = added->by->stream->timeline;
    use *dropped = NULL; // They are freed last, since they may be the followers of older uses.

    for (size_t kept = 0; *link != NULL;) {
        use *u = *link;

        if (clock_covers(t->retired, u->by) ||
            (u->follower != NULL && (u->precedes_follower || kept >= UNORDERED_USES_KEPT) &&
             is_covered_by(u, u->follower))) {
            *link = u->next;
            u->next = dropped;
            dropped = u;
            continue;
        }
        if (u->kind == added->kind) {
            u->follower = added;
            u->precedes_follower = operation_precedes(u->by, added->by);
        } else if (u->follower != NULL && clock_covers(t->retired, u->follower->by)) {
            u->follower = NULL;
        }
        link = &u->next;
        kept++;
    }
    free_uses(dropped);
}

static bool can_race(const operation *one, use_kind its_kind, const use *other)
{
    return ((its_kind | other->kind) & USE_WRITES) && !(its_kind & other->kind & USE_IS_STRONG) &&
           !((its_kind & USE_POLLS) && !other->by->is_launch) &&
           !((other->kind & USE_POLLS) && !one->is_launch);
}

static bool is_rival(const operation *current, const use *u, use_kind kind)
{
    const stream_order *s = current->stream;
    // A copy that is still queued has its uses already, and may follow the current operation.
    const bool is_queued_behind =
        u->by->time > current->time && u->by->parent == NULL && operation_precedes(current, u->by);

    return can_race(current, kind, u) && !operation_precedes(u->by, current) && !is_queued_behind &&
           !clock_covers(kind & USE_IS_STRONG ? s->seen : s->acquired, u->by);
}

static use *current_use(const operation *current, use **list, use_kind kind)
{
    for (use *u = *list; u != NULL && u->by == current; u = u->next)
        if (u->kind == kind)
            return u;

    use *added = allocate(1, sizeof *added);
    *added = (use){.by = current, .kind = kind};
    prune(list, added);
    added->next = *list;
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

static void check_rivals(const toucher *t, const use *list, uint64_t page, size_t start, size_t end)
{
    for (const use *u = list; u != NULL; u = u->next)
        if (first_shared(u, start, end) < end && is_rival(t->operation, u, t->kind))
            stream_race_report(&(stream_race){t->operation, u->by, t->who, t->allocation,
                                              page + first_shared(u, start, end),
                                              t->kind & USE_WRITES, u->kind & USE_WRITES});
}

static void touch(const toucher *t, uint64_t address, uint64_t end_address)
{
    // Nothing that comes later can race with an operation that the host waits for at once.
    const bool is_alone =
        t->operation->blocks_host && t->operation->stream->timeline->unfinished == 1;

    for (use **list = list_at(t->allocation, address); address < end_address; list++) {
        const uint64_t page = address & -(uint64_t)USE_PAGE_BYTES;
        const size_t start = address - page;
        const size_t end =
            end_address - page < USE_PAGE_BYTES ? end_address - page : USE_PAGE_BYTES;
        use *recorded = is_alone ? NULL : current_use(t->operation, list, t->kind);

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

bool uses_conflict(const operation *by, allocation *a, uint64_t address, size_t bytes,
                   use_kind kind)
{
    const size_t start = address % USE_PAGE_BYTES;

    for (const use *u = *list_at(a, address); u != NULL; u = u->next)
        if (u->by == by && can_race(by, kind, u) &&
            first_shared(u, start, start + bytes) < start + bytes)
            return true;
    return false;
}

/** Whether a flag can tell the host of the launch's writes: its own, or a later operation's. */
static bool signals_host(const operation *o)
{
    return o->has_system_fence &&
           (o->sets_host_flag || clock_time(o->stream->clock, (uintptr_t)o->stream) > o->time);
}

/** A host function may prepare the memory of a copy that is queued behind it. */
static bool follows_host_function(const operation *o)
{
    const operation *running = o->stream->timeline->host_function;

    return running != NULL && !o->has_ended && operation_precedes(running, o);
}

static bool races_with_host(const use *u, use_kind kind)
{
    return ((u->kind | kind) & USE_WRITES) && !(u->kind & USE_IS_FOR_HOST) &&
           !signals_host(u->by) && !host_has_awaited(u->by) && !follows_host_function(u->by);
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
            touch(
                &(toucher){current, target, kind, culprit_of(a->warp, a->in, thread_lane(a, lane))},
                address, address + a->bytes);
    }
}

/** The launch has seen what other streams have written to the flag at `address`. */
static void read_flag(const operation *current, allocation *a, uint64_t address, size_t bytes)
{
    const size_t start = address % USE_PAGE_BYTES;

    for (const use *u = *list_at(a, address); u != NULL; u = u->next) {
        const operation *writer = u->by;

        if (writer->stream == current->stream || !(u->kind & USE_WRITES) ||
            (writer->is_launch ? !(u->kind & USE_IS_STRONG) : !writer->has_ended) ||
            first_shared(u, start, start + bytes) == start + bytes)
            continue;
        // Without a fence, a kernel's flag vouches only for the operations before that kernel.
        clock_advance(&current->stream->seen, (uintptr_t)writer->stream,
                      writer->time - (writer->is_launch && !writer->has_released));
    }
}

static void acquire(operation *o, const instruction *in)
{
    if (in->scope >= DEVICE_SCOPE)
        clock_assign(&o->stream->acquired, o->stream->seen);
}

static void release(operation *o, const instruction *in)
{
    o->has_released |= in->scope >= DEVICE_SCOPE;
    o->has_system_fence |= in->scope == SYSTEM_SCOPE;
}

/** What a launch has written to memory that the host can read. */
typedef struct {
    const instruction *system_fence; /**< The first that a warp has passed, or NULL. */
    size_t bytes;
    bool has_flag; /**< A write that is volatile or atomic, or that stands after that fence. */
} host_writes;

/** A launch that writes only one word may mean that as its flag, however it writes it. */
static void note_host_write(host_writes *self, operation *o, const warp_access *a, lanes these)
{
    self->bytes += (size_t)a->bytes * (a->is_uniform ? 1 : __builtin_popcount(these));
    self->has_flag |=
        (a->in->flags & IS_ORDERED) || (self->system_fence != NULL && a->in > self->system_fence);
    o->sets_host_flag = self->has_flag || self->bytes <= sizeof(uint64_t);
}

SIMD_FUNCTION static void note_access(void *state, const warp_access *a)
{
    operation *current = a->warp->block->launch->operation;
    const bool is_strong = a->in->flags & IS_ORDERED, polls = is_strong && a->in->steers;
    const use_kind kind = (a->kind != READS ? USE_WRITES : 0) | (is_strong ? USE_IS_STRONG : 0) |
                          (is_strong && a->in->scope == SYSTEM_SCOPE ? USE_IS_FOR_HOST : 0) |
                          (polls && a->kind == READS ? USE_POLLS : 0);

    for (int i = 0; i < a->part_count; i++) {
        allocation *target = a->parts[i].extent.allocation;
        const lanes these = a->parts[i].members;

        if (target == NULL)
            continue;
        touch_lanes(a, target, these, kind);
        if (a->kind != READS && is_on_host(target))
            note_host_write(state, current, a, these);
        if (polls)
            FOR_LANES (lane, a->is_uniform ? these & -these : these)
                read_flag(current, target, a->addresses[lane], a->bytes);
    }
    if (is_strong && (a->in->flags & ACQUIRES))
        acquire(current, a->in);
    if (is_strong && (a->in->flags & RELEASES))
        release(current, a->in);
}

static void note_fence(void *state, const warp *w, const instruction *in, lanes active)
{
    host_writes *self = state;

    (void)active;
    if (in->scope == SYSTEM_SCOPE && self->system_fence == NULL)
        self->system_fence = in;
    acquire(w->block->launch->operation, in);
    release(w->block->launch->operation, in);
}

static void end_launch(void *state, const launch *l)
{
    (void)state;
    l->operation->has_printed = l->has_printed;
}

const observer streams_observer = {
    .state_bytes = sizeof(host_writes),
    .launch_ends = end_launch,
    .memory_accessed = note_access,
    .fence_passed = note_fence,
};
