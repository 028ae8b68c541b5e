#include "sim/observers/streams/waiters.h"

#include "sim/machine/report.h"
#include "sim/machine/timeline.h"

/** A block is waiting if it reads one word this often while its launch writes nothing. */
enum { LOOKS_OF_A_WAIT = 256 };

/** An instruction's watch is at its `pc` modulo this. A loop has only a few that poll. */
enum { PLACES = 16 };

typedef struct {
    const operation *by; /**< NULL if the place is free. */
    uint64_t block_number, writes, looks;
    uint64_t address, value;
    unsigned bytes;
} watch;

static void free_watches(void *state)
{
    (void)state;
}

/** The device keeps the watches, since they outlive their launches. */
static watch *watches_of(device *d)
{
    return attachment_in(&d->attachments, sizeof(watch[PLACES]), free_watches);
}

static bool has_changed(device *d, const watch *w)
{
    const allocation *a = heap_find(d, w->address);

    return a != NULL && allocation_holds(a, w->address, w->bytes) &&
           memcmp(a->data + (w->address - a->address), &w->value, w->bytes) != 0;
}

void waiters_note_look(const warp_access *a)
{
    const block *b = a->warp->block;
    const unsigned lane = first_lane(a->active);
    watch *w = &watches_of(device_of(a->warp))[(a->in - a->warp->code) % PLACES];
    watch now = {
        b->launch->operation, b->number,
        b->launch->writes,    1,
        a->addresses[lane],   .bytes = a->bytes < sizeof now.value ? a->bytes : sizeof now.value};

    if (a->parts->extent.allocation == NULL)
        return;
    memcpy(&now.value, a->data[lane], now.bytes);
    if (w->by == now.by && w->address == now.address && w->value == now.value &&
        (w->looks >= LOOKS_OF_A_WAIT ||
         (w->block_number == now.block_number && w->writes == now.writes)))
        w->looks++;
    else if (w->by == NULL || w->by == now.by)
        *w = now;
}

void waiters_end_launch(const launch *l)
{
    watch *watches = watches_of(l->device);

    for (watch *w = watches; w < watches + PLACES; w++)
        if (w->by == l->operation && (w->looks < LOOKS_OF_A_WAIT || has_changed(l->device, w)))
            w->by = NULL; // The launch has not waited, or one of its own blocks ended the wait.
}

void waiters_check(device *d, const operation *current)
{
    watch *watches = watches_of(d);

    for (watch *w = watches; w < watches + PLACES; w++) {
        if (w->by == NULL || (!host_has_awaited(w->by) && !has_changed(d, w)))
            continue;
        if (!host_has_awaited(w->by) && (current == NULL || !operation_precedes(w->by, current)))
            report_problem_at(
                w->by->site,
                "the simulator cannot let a kernel wait for the host or for a later launch. %s has "
                "waited for a value that %s wrote only after this launch, and has given up.\nThis "
                "is the simulator's limit and no bug of yours: run this program on a GPU.",
                w->by->name, current != NULL ? current->name : "the host");
        w->by = NULL;
    }
}
