#include "sim/replay/recording.h"

#include "host/memory.h"
#include "sim/ptx/source_name.h"

#include <stdlib.h>

static void free_block(recorded_block *b)
{
    for (size_t i = 0; i < b->event_count; i++)
        free(b->events[i].places);
    free(b->events);
    free(b->arrays);
    free(b);
}

void recording_clear(recording *r)
{
    for (size_t i = 0; i < r->block_count; i++)
        free_block(r->blocks[i]);
    free(r->blocks);
    *r = (recording){0};
}

static void free_recording(void *r)
{
    recording_clear(r);
}

recording *recording_of(device *d)
{
    return attachment_in(&d->attachments, sizeof(recording), free_recording);
}

recorded_block *recording_add_block(recording *r, const block *b)
{
    recorded_block *added = allocate(1, sizeof *added);

    *added = (recorded_block){r->launch_count, b->number, b->launch->config};
    r->blocks = grow(r->blocks, r->block_count, sizeof(recorded_block *));
    return r->blocks[r->block_count++] = added;
}

recorded_block *recording_find_block(const recording *r, uint64_t number)
{
    for (size_t i = r->block_count; i-- > 0 && r->blocks[i]->launch == r->launch_count;)
        if (r->blocks[i]->number == number)
            return r->blocks[i];
    return NULL;
}

/** Replaces the third quarter of the block's events by one gap. An earlier gap is among them. */
static void cut_middle(recording *r, recorded_block *b)
{
    enum { FIRST = MAX_REPLAY_EVENTS / 2, END = FIRST + MAX_REPLAY_EVENTS / 4 };

    for (size_t i = FIRST; i < END; i++)
        free(b->events[i].places);
    b->events[FIRST] = (event){b->events[FIRST].time, EVENT_GAP};
    memmove(&b->events[FIRST + 1], &b->events[END], (b->event_count - END) * sizeof(event));
    b->event_count -= END - FIRST - 1;
    r->event_count -= END - FIRST - 1;
}

event *recording_add_event(recording *r, recorded_block *b, event e)
{
    if (b->event_count == MAX_REPLAY_EVENTS)
        cut_middle(r, b);

    event *added = APPEND(b->events, b->event_count);
    r->event_count++;
    e.time = ++r->time;
    *added = e;
    return added;
}

void recording_add_copy(recording *r, recorded_copy copy)
{
    if (r->copy_count < MAX_REPLAY_COPIES)
        r->copies[r->copy_count++] = copy;
}

static bool is_pinned(const recording *r, const recorded_block *b)
{
    return !b->has_ended || b->is_reported || b->is_suspected || b == r->last_writer;
}

void recording_trim(recording *r)
{
    size_t unpinned_events = 0;

    for (size_t i = 0; i < r->block_count; i++)
        unpinned_events += is_pinned(r, r->blocks[i]) ? 0 : r->blocks[i]->event_count;
    for (size_t i = r->block_count; i-- > 0 && unpinned_events > MAX_REPLAY_EVENTS;) {
        recorded_block *b = r->blocks[i];

        if (is_pinned(r, b))
            continue;
        unpinned_events -= b->event_count;
        r->event_count -= b->event_count;
        r->dropped_blocks++;
        free_block(b);
        memmove(&r->blocks[i], &r->blocks[i + 1],
                (--r->block_count - i) * sizeof(recorded_block *));
    }
    r->trims_at = r->event_count + MAX_REPLAY_EVENTS / 4;
}

uint64_t recorded_address(uint64_t address)
{
    return window_of(address) == SHARED_WINDOW
               ? SHARED_WINDOW + (address & low_bits(SHARED_RANK_SHIFT))
               : address;
}

unsigned recorded_array_index(recorded_block *b, const extent *e)
{
    const uint64_t address = recorded_address(e->address);
    const uint64_t owner = e->shared_by != NULL ? e->shared_by->number : 0;
    const allocation *a = e->allocation;

    for (unsigned i = 0; i < b->array_count; i++)
        if (b->arrays[i].address == address && b->arrays[i].owner == owner)
            return i;

    const char *name = e->symbol.length > 0 ? source_name(e->symbol)
                       : a != NULL          ? a->role
                                            : e->kind;
    *APPEND(b->arrays, b->array_count) = (recorded_array){
        address, e->bytes, name, a != NULL ? a->made_at : NULL, e->shared_by != NULL, owner};
    return (unsigned)b->array_count - 1;
}
