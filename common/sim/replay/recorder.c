#include "sim/replay/recorder.h"

#include "host/memory.h"
#include "sim/machine/report.h"
#include "sim/ops/collective.h"
#include "sim/ops/dataflow.h"
#include "sim/replay/recording.h"

#include <stdlib.h>

/** An atomic, and a copy that lands, are announced before they write. Their values are due later.
 */
typedef struct {
    uint8_t *values;
    const uint8_t *sources[WARP_SIZE];
    unsigned count, bytes;
} due_values;

typedef struct {
    recording *recording;
    recorded_block **by_slot;
    size_t slot_count;
    due_values due;
    /** The warp, lanes and instruction of the last step, to tell when a new line begins. */
    const warp *last_warp;
    lanes last_active;
    const instruction *last_in;
} recorder;

static void collect_due_values(recorder *self)
{
    due_values *due = &self->due;

    for (size_t i = 0; i < due->count; i++)
        memcpy(due->values + i * due->bytes, due->sources[i], due->bytes);
    due->count = 0;
}

static event *add(recorder *self, const warp *w, event_kind kind, const instruction *in,
                  lanes active)
{
    collect_due_values(self);
    return recording_add_event(self->recording, self->by_slot[w->block->slot],
                               (event){0, kind, w->index, active, in});
}

static event *add_with_values(recorder *self, const warp *w, event_kind kind, const instruction *in,
                              lanes active, unsigned bytes)
{
    event *e = add(self, w, kind, in, active);

    e->bytes = bytes;
    e->places = allocate(lane_count(active), sizeof *e->places + bytes);
    return e;
}

/** The compiler places the loads of a kernel's arguments at lines that have nothing to do with
 * them. */
static bool is_bookkeeping(const instruction *in)
{
    return in->source->where.file == NULL || in->space == PARAMETER || opcode_is(in, "cvta");
}

/** A warp may try an `mbarrier` hundreds of times, and only its first tries are worth a step. */
static bool retries_mbarrier(const warp *w, const instruction *in)
{
    return w->awaited_mbarrier != NULL && w->waiting_loop != NULL &&
           in >= w->code + w->waiting_loop->target && in <= w->waiting_loop;
}

static void record_step(void *state, const warp *w, const instruction *in, lanes active,
                        lanes enabled)
{
    recorder *self = state;

    collect_due_values(self);
    if ((is_bookkeeping(in) && in->flow == FLOW_NEXT) || retries_mbarrier(w, in))
        return;
    if (w != self->last_warp || active != self->last_active || in <= self->last_in ||
        !sim_is_same_line(in->source->where, self->last_in->source->where) ||
        calling_line(in->source) != calling_line(self->last_in->source))
        add(self, w, EVENT_LINE, in, active);
    self->last_warp = w;
    self->last_active = active;
    self->last_in = in;
    if (enabled == 0)
        return;
    if (in->flow == FLOW_BARRIER || in->flow == FLOW_CLUSTER_WAIT)
        add(self, w, EVENT_WAIT, in, enabled);
    if (in->flow == FLOW_EXIT || (in->flow == FLOW_RETURN && w->calls[first_lane(enabled)] == NULL))
        add(self, w, EVENT_EXIT, in, enabled);
}

/** Returns NULL for a thread's local memory and a kernel's arguments, which the page leaves out. */
static event *add_access(recorder *self, const warp_access *a, event_kind kind, const extent *e,
                         lanes members)
{
    if (e->allocation == NULL && e->shared_by == NULL)
        return NULL;

    event *added = add_with_values(self, a->warp, kind, a->in, members, a->bytes);
    int64_t *place = added->places;

    added->starting_lane = thread_lane(a, 0);
    added->array = recorded_array_index(self->by_slot[a->warp->block->slot], e);
    FOR_LANES (lane, members)
        *place++ = (int64_t)(a->addresses[lane] - e->address);
    return added;
}

static void record_access(void *state, const warp_access *a)
{
    static const event_kind kinds[] = {[READS] = EVENT_LOAD,
                                       [WRITES] = EVENT_STORE,
                                       [UPDATES] = EVENT_ATOMIC,
                                       [RESERVES] = EVENT_COPY,
                                       [LANDS] = EVENT_STORE};
    recorder *self = state;
    const uint64_t watched = device_of(a->warp)->settings.watched_address;

    for (int i = 0; i < a->part_count; i++) {
        const event *e =
            add_access(self, a, kinds[a->kind], &a->parts[i].extent, a->parts[i].members);

        if (e == NULL)
            continue;
        self->due = (due_values){values_of(e), .bytes = a->bytes};
        FOR_LANES (lane, e->active) {
            self->due.sources[self->due.count++] = a->data[lane];
            if (a->kind != READS && watched - a->addresses[lane] < a->bytes)
                self->recording->last_writer = self->by_slot[a->warp->block->slot];
        }
        if (a->kind != UPDATES && a->kind != LANDS)
            collect_due_values(self);
    }
}

static void record_failed_access(void *state, const warp_access *a, const extent *near)
{
    add_access(state, a, EVENT_FAULT, near, a->active);
}

static void record_shuffle(void *state, const warp *w, lanes group, lanes mask)
{
    const instruction *in = instruction_at(w, first_lane(group));

    (void)mask;
    if (!is_shuffle(in))
        return;

    const event *e = add_with_values(state, w, EVENT_SHUFFLE, in, group, sizeof(uint32_t));
    size_t i = 0;
    FOR_LANES (lane, group) {
        const int source = shuffle_source_of(w, lane);

        e->places[i] = source;
        if (group >> source & 1)
            memcpy(values_of(e) + i * e->bytes, &w->registers[instruction_at(w, source)->a][source],
                   e->bytes);
        i++;
    }
}

/** The lanes that a barrier lets go have been announced at it, so they still stand there. */
static void record_release(recorder *self, const warp *w, lanes warps)
{
    add(self, w, EVENT_BARRIER, instruction_at(w, first_lane(w->live)), warps);
}

static void record_block_barrier(void *state, const warp *leader)
{
    record_release(state, leader, (lanes)low_bits(leader->block->launch->warps_per_block));
}

static void record_group_barrier(void *state, const warp *const *waiters, unsigned count,
                                 unsigned number)
{
    lanes warps = 0;

    (void)number;
    for (unsigned i = 0; i < count; i++)
        warps |= 1U << waiters[i]->index;
    if (count > 0)
        record_release(state, waiters[0], warps);
}

static void record_cluster_barrier(void *state, const cluster *c)
{
    const launch *l = c->blocks->launch;

    for (const block *b = c->blocks; b < c->blocks + l->blocks_per_cluster; b++) {
        const warp *w = b->warps;

        while (b->live_threads > 0 && w->live == 0)
            w++;
        if (b->live_threads > 0)
            record_block_barrier(state, w);
    }
}

static void pin_suspect(void *state, const culprit *who)
{
    recording_find_block(((recorder *)state)->recording, who->block_number)->is_suspected = true;
}

static recorded_thread pin_reported(const recording *r, const culprit *who)
{
    recorded_block *b = recording_find_block(r, who->block_number);

    if (b != NULL)
        b->is_reported = true;
    return (recorded_thread){who->block_number, who->thread, who->in};
}

static void record_report(void *state, const culprit *who, const char *text)
{
    recording *r = ((recorder *)state)->recording;

    if (r->report_count < MAX_REPLAY_REPORTS)
        r->reports[r->report_count++] = (recorded_report){
            text,
            r->time,
            r->launch_count,
            recorded_address(who->address),
            who->launch->config.program->code,
            pin_reported(r, who),
            who->rival != NULL ? pin_reported(r, who->rival) : (recorded_thread){0}};
}

static void start_launch(void *state, launch *l)
{
    recorder *self = state;

    self->recording = recording_of(l->device);
    self->recording->launch_count++;
    l->is_single_stepped = true;
}

static void start_cluster(void *state, const cluster *c)
{
    recorder *self = state;

    for (const block *b = c->blocks; b < c->blocks + c->blocks->launch->blocks_per_cluster; b++) {
        while (self->slot_count <= b->slot)
            self->by_slot = grow(self->by_slot, self->slot_count++, sizeof(recorded_block *));
        self->by_slot[b->slot] = recording_add_block(self->recording, b);
    }
    self->last_warp = NULL;
}

static void end_cluster(void *state, const cluster *c)
{
    recorder *self = state;

    collect_due_values(self);
    for (const block *b = c->blocks; b < c->blocks + c->blocks->launch->blocks_per_cluster; b++)
        self->by_slot[b->slot]->has_ended = true;
    recording_trim_if_due(self->recording);
}

static void end_launch(void *state, const launch *l)
{
    recording *r = ((recorder *)state)->recording;

    (void)l;
    collect_due_values(state);
    for (size_t i = r->block_count; i-- > 0 && r->blocks[i]->launch == r->launch_count;) {
        r->blocks[i]->has_ended = true; // A fault leaves blocks running.
        r->blocks[i]->is_suspected = false;
    }
    recording_trim_if_due(r);
}

static void free_state(void *state)
{
    free(((recorder *)state)->by_slot);
}

const observer replay_observer = {
    .state_bytes = sizeof(recorder),
    .free_state = free_state,
    .launch_starts = start_launch,
    .launch_ends = end_launch,
    .cluster_starts = start_cluster,
    .cluster_ends = end_cluster,
    .warp_steps = record_step,
    .memory_accessed = record_access,
    .access_fails = record_failed_access,
    .lanes_meet = record_shuffle,
    .block_meets = record_block_barrier,
    .group_meets = record_group_barrier,
    .cluster_meets = record_cluster_barrier,
    .thread_suspected = pin_suspect,
    .thread_blamed = record_report,
};
