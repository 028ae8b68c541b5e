#include "sim/observers/streams/host_guard.h"

#include "sim/machine/access.h"
#include "sim/machine/lock.h"
#include "sim/machine/report.h"
#include "sim/observers/streams/system_call_trap.h"
#include "sim/observers/streams/uses.h"
#include "sim/sim.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/param.h>

enum { PAGE = USE_PAGE_BYTES };

/** What the host may not do to a page. */
typedef enum { OPEN, NO_WRITES, NO_ACCESS } restriction;

typedef struct {
    uint64_t first_page;
    size_t page_count;
    uint8_t restrictions[];
} guard;

static struct sigaction earlier_handler;
static bool traps_system_calls;

static void restrict_pages(guard *g, size_t first, size_t end, restriction r)
{
    static const int protections[] = {PROT_READ | PROT_WRITE, PROT_READ, PROT_NONE};

    // It fails if there are too many pieces, or where pages are larger. These then stay as they
    // are.
    if (mprotect((void *)(g->first_page + first * PAGE), (end - first) * PAGE, protections[r]) == 0)
        memset(g->restrictions + first, r, end - first);
}

static void open_all(void *kept)
{
    guard *g = kept;

    if (memchr(g->restrictions, NO_WRITES, g->page_count) != NULL ||
        memchr(g->restrictions, NO_ACCESS, g->page_count) != NULL)
        restrict_pages(g, 0, g->page_count, OPEN);
}

/**
 * Registered memory shares its first and last page with whatever lies beside it, so those are left.
 */
static guard *guard_of(allocation *a)
{
    const uint64_t first = (a->address + PAGE - 1) / PAGE;
    const uint64_t end =
        (a->address + a->bytes + (a->kind == REGISTERED_MEMORY ? 0 : PAGE - 1)) / PAGE;
    const size_t count = end > first ? end - first : 0;
    guard *g = heap_attachment(a, sizeof *g + count, open_all);

    g->first_page = first * PAGE;
    g->page_count = count;
    return g;
}

static bool must_protect(allocation *a, uint64_t page, use_kind hosts_access)
{
    return traps_system_calls ? uses_against_host(a, page, PAGE, hosts_access) != NULL
                              : uses_fill_page(a, page, hosts_access);
}

static restriction restriction_for(allocation *a, uint64_t page)
{
    return must_protect(a, page, 0)            ? NO_ACCESS
           : must_protect(a, page, USE_WRITES) ? NO_WRITES
                                               : OPEN;
}

static void report(allocation *a, uint64_t address, const operation *busy, bool is_write)
{
    host_site *site = host_site_of_signal();
    const extent e = extent_of(a);

    if (hazard_is_new(host_site_line(site), host_site_line(busy->site)))
        host_hazard(
            site,
            "race with the GPU: the host %s %s, which %s%s may still be %s.\nA launch or an "
            "asynchronous copy returns before its work is done. Wait for it first, with "
            "cudaDeviceSynchronize(), or with cudaStreamSynchronize on its own stream.%s",
            is_write ? "writes" : "touches", extent_place(&e, address).chars, busy->name,
            at_site(busy->site).chars, is_write ? "using" : "writing", allocation_history(a).chars);
}

/** A closed page is first opened for reading. If the access then fails again, it is a write. */
static void on_access(int number, siginfo_t *info, void *context)
{
    LOCK_SIMULATOR();
    const uint64_t address = (uint64_t)info->si_addr;
    allocation *a = heap_find(address);
    guard *g = a != NULL && a->data != NULL && is_on_host(a) ? guard_of(a) : NULL;
    const size_t page = g != NULL ? (address - g->first_page) / PAGE : 0;

    (void)context;
    if (g == NULL || page >= g->page_count) {
        sigaction(number, &earlier_handler, NULL); // It is a real crash, and will now happen again.
        return;
    }

    if (g->restrictions[page] == OPEN) // Another thread has opened it meanwhile.
        return;

    const bool is_write = g->restrictions[page] == NO_WRITES;
    const operation *busy = uses_against_host(a, address, 1, is_write ? USE_WRITES : 0);
    restrict_pages(g, page, page + 1, is_write || busy != NULL ? OPEN : NO_WRITES);
    if (busy != NULL)
        report(a, address, busy, is_write);
}

/** A system call is held against the uses as the host's own access would be. */
static void open_for_transfer(uint64_t address, size_t bytes, bool is_write)
{
    allocation *a = heap_find(address);
    guard *g = a != NULL && a->data != NULL && is_on_host(a) ? guard_of(a) : NULL;

    for (size_t page = g != NULL && address > g->first_page ? (address - g->first_page) / PAGE : 0;
         g != NULL && page < g->page_count && g->first_page + page * PAGE < address + bytes;
         page++) {
        const uint64_t start = MAX(address, g->first_page + page * PAGE);
        const uint64_t end = MIN(address + bytes, g->first_page + (page + 1) * PAGE);
        const operation *busy = uses_against_host(a, start, end - start, is_write ? USE_WRITES : 0);

        if (g->restrictions[page] != OPEN)
            restrict_pages(g, page, page + 1, OPEN);
        if (busy != NULL)
            report(a, start, busy, is_write);
    }
}

static void loosen(allocation *a)
{
    guard *g = guard_of(a);

    for (size_t page = 0; page < g->page_count; page++) {
        const restriction safe = restriction_for(a, g->first_page + page * PAGE);

        if (safe < g->restrictions[page])
            restrict_pages(g, page, page + 1, safe);
    }
}

/** Leaves only those pages protected of which a right program touches no byte. */
static void open_partly_used_pages(void)
{
    traps_system_calls = false;
    heap_visit_on_host(loosen);
}

static void catch_accesses(void)
{
    const struct sigaction own = {.sa_sigaction = on_access, .sa_flags = SA_SIGINFO};
    struct sigaction present;

    sigaction(SIGSEGV, &own, &present);
    if (present.sa_sigaction != on_access)
        earlier_handler = present;
}

static void update(allocation *a)
{
    guard *g = guard_of(a);

    for (size_t first = 0, end = 1; first < g->page_count; first = end++) {
        const restriction wanted = restriction_for(a, g->first_page + first * PAGE);

        if (wanted == g->restrictions[first])
            continue;
        while (end < g->page_count && restriction_for(a, g->first_page + end * PAGE) == wanted)
            end++;
        catch_accesses();
        restrict_pages(g, first, end, wanted);
    }
}

static void lift(allocation *a)
{
    open_all(guard_of(a));
}

void host_guard_update(void)
{
    static const system_call_listener listener = {open_for_transfer, open_partly_used_pages};
    const size_t reachable_bytes =
        heap_bytes(MANAGED_MEMORY) + heap_bytes(PINNED_MEMORY) + heap_bytes(REGISTERED_MEMORY);

    if (reachable_bytes == 0 || sim_settings.skips_checks ||
        host_has_awaited_all(timeline_everything())) {
        host_guard_lift();
        return;
    }
    system_call_trap_set(false);
    traps_system_calls = system_call_trap_prepare(&listener);
    heap_visit_on_host(update);
    system_call_trap_set(traps_system_calls);
}

void host_guard_lift(void)
{
    system_call_trap_set(false);
    heap_visit_on_host(lift);
}
