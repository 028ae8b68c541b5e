#include "sim/machine/heap.h"

#include "host/memory.h"
#include "sim/machine/addresses.h"
#include "sim/machine/report.h"
#include "sim/sim.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SURE_TO_FIT = 1 << 24, ALIGNMENT = 256, REMEMBERED_ON_HOST = 64 };

typedef struct attachment {
    struct attachment *next;
    void (*release)(void *kept);
    uint64_t kept[];
} attachment;

size_t kernel_heap_limit = 8 << 20;

/** Slots are handed out in a ring, so a stale pointer stays recognisable for a long time. */
static allocation slots[MAX_DEVICE_SLOTS];
static size_t slots_handed_out;

static allocation *on_host;

/** For the same reason, the last few that the host could reach keep their addresses when freed. */
static allocation freed_on_host[REMEMBERED_ON_HOST];
static size_t freed_on_host_count;

static size_t bytes_by_kind[REGISTERED_MEMORY + 1];

/** Unused room around memory at a host address, by which an overrun is told from a host pointer. */
static size_t margin_of(memory_kind kind)
{
    return kind == MANAGED_MEMORY || kind == PINNED_MEMORY ? 1 << 20 : 0;
}

static allocation *free_slot(void)
{
    for (size_t tries = 0; tries < MAX_DEVICE_SLOTS; tries++) {
        allocation *a = &slots[slots_handed_out++ % MAX_DEVICE_SLOTS];

        if (a->data == NULL)
            return a;
    }
    return NULL;
}

static allocation *add_on_host(uint8_t *data, size_t bytes, memory_kind kind)
{
    allocation *a = allocate(1, sizeof *a);

    *a = (allocation){(uint64_t)data, bytes, data, kind, .next_on_host = on_host};
    bytes_by_kind[kind] += bytes;
    return on_host = a;
}

static uint8_t *map_zeros(size_t bytes)
{
    uint8_t *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    return pages != MAP_FAILED ? pages : NULL;
}

/** It gets pages of its own, so that the host's touching them can be caught. */
static allocation *allocate_on_host(size_t bytes, memory_kind kind)
{
    uint8_t *pages = map_zeros(bytes + 2 * margin_of(kind));

    return pages != NULL ? add_on_host(pages + margin_of(kind), bytes, kind) : NULL;
}

static allocation *allocate_on_device(size_t bytes, memory_kind kind, bool is_lazy)
{
    allocation *a = free_slot();
    void *data;

    if (a == NULL || (is_lazy ? (data = map_zeros(bytes + 1)) == NULL
                              : posix_memalign(&data, ALIGNMENT, bytes + 1) != 0))
        return NULL;
    if (is_lazy) // A sample touches a little here and there, and each touch would take 2 MiB.
        madvise(data, bytes + 1, MADV_NOHUGEPAGE);
    *a = (allocation){device_address(a - slots), bytes, data, kind, is_lazy};
    bytes_by_kind[kind] += bytes;
    return a;
}

size_t heap_free_bytes(void)
{
    const size_t taken = bytes_by_kind[DEVICE_MEMORY];

    if (!sim_runs_samples())
        return host_free_bytes();
    return taken < CARD_MEMORY_BYTES ? CARD_MEMORY_BYTES - taken : 0;
}

allocation *heap_allocate(size_t bytes, memory_kind kind)
{
    const bool is_lazy = sim_runs_samples() && kind != KERNEL_HEAP;

    // Linux would promise more than it has, and kill the process when it is used.
    if ((bytes > SURE_TO_FIT && bytes > heap_free_bytes()) ||
        (kind == KERNEL_HEAP && bytes_by_kind[kind] + bytes > kernel_heap_limit))
        return NULL;

    allocation *a = kind >= MANAGED_MEMORY ? allocate_on_host(bytes, kind)
                                           : allocate_on_device(bytes, kind, is_lazy);
    if (a != NULL && kind != MANAGED_MEMORY && !is_lazy)
        memset(a->data, 0xff, bytes); // NaN, so that relying on it shows.
    return a;
}

allocation *heap_register(void *data, size_t bytes)
{
    return add_on_host(data, bytes, REGISTERED_MEMORY);
}

void heap_fill(const allocation *a, uint8_t *start, int value, size_t bytes)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), head = -(uintptr_t)start % page;
    const size_t whole =
        a->is_lazy && value == 0 && bytes > head ? (bytes - head) / page * page : 0;

    if (whole == 0) {
        memset(start, value, bytes);
        return;
    }
    memset(start, 0, head);
    madvise(start + head, whole, MADV_DONTNEED);
    memset(start + head + whole, 0, bytes - head - whole);
}

/** Gives the pages back, but keeps their addresses out of reach. */
static void remember_freed(const allocation *a)
{
    allocation *oldest = &freed_on_host[freed_on_host_count++ % REMEMBERED_ON_HOST];
    const size_t margin = margin_of(a->kind);

    if (oldest->address != 0)
        munmap((void *)(oldest->address - margin), oldest->bytes + 2 * margin);
    (void)mmap((void *)(a->address - margin), a->bytes + 2 * margin, PROT_NONE,
               MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    *oldest = *a;
}

void heap_free(allocation *a)
{
    while (a->attachments != NULL) {
        attachment *first = a->attachments;

        a->attachments = first->next;
        first->release(first->kept);
        free(first);
    }
    bytes_by_kind[a->kind] -= a->bytes;
    if (a->is_lazy)
        munmap(a->data, a->bytes + 1);
    else if (!is_on_host(a))
        free(a->data);
    a->data = NULL;
    if (!is_on_host(a))
        return;

    allocation **link = &on_host;
    while (*link != a)
        link = &(*link)->next_on_host;
    *link = a->next_on_host;
    if (a->kind != REGISTERED_MEMORY)
        remember_freed(a);
    free(a);
}

static bool is_near(const allocation *a, uint64_t address)
{
    return address - a->address + margin_of(a->kind) < a->bytes + 2 * margin_of(a->kind);
}

allocation *heap_find(uint64_t address)
{
    if (window_of(address) == DEVICE_WINDOW) {
        allocation *a = &slots[device_slot(address)];

        return a->address != 0 ? a : NULL;
    }
    for (allocation *a = on_host; a != NULL; a = a->next_on_host)
        if (is_near(a, address))
            return a;
    for (size_t i = 0; i < freed_on_host_count && i < REMEMBERED_ON_HOST; i++)
        if (is_near(&freed_on_host[i], address))
            return &freed_on_host[i];
    return NULL;
}

void heap_visit(void (*visit)(allocation *a))
{
    for (size_t i = 0; i < slots_handed_out && i < MAX_DEVICE_SLOTS; i++)
        if (slots[i].data != NULL)
            visit(&slots[i]);
    heap_visit_on_host(visit);
}

void heap_visit_on_host(void (*visit)(allocation *a))
{
    for (allocation *a = on_host, *next; a != NULL; a = next) {
        next = a->next_on_host;
        visit(a);
    }
}

size_t heap_bytes(memory_kind kind)
{
    return bytes_by_kind[kind];
}

void *heap_attachment(allocation *a, size_t bytes, void (*release)(void *kept))
{
    for (attachment *known = a->attachments; known != NULL; known = known->next)
        if (known->release == release)
            return known->kept;

    attachment *added = allocate(1, sizeof *added + bytes);
    *added = (attachment){a->attachments, release};
    a->attachments = added;
    return added->kept;
}

message allocation_history(const allocation *a)
{
    // A name says more than the line of a helper that the user never saw.
    if (a == NULL || a->role != NULL || host_site_line(a->made_at).file == NULL)
        return (message){0};
    return message_of("\nThe allocation was made%s%s%s.", at_site(a->made_at).chars,
                      a->freed_at != NULL ? ", and freed" : "", at_site(a->freed_at).chars);
}
