/**
 * @file
 * Finds threads that leave a loop with a barrier while the others still need their share of a tile.
 *
 * A card lets the remaining threads pass the barrier, so leaving early is not wrong in itself. It
 * is wrong when the remaining threads fill their elements of a shared array again, and then read
 * the elements of the threads that have ended. Those are *leftovers* from an earlier iteration.
 */
#include "sim/machine/access.h"
#include "sim/machine/report.h"
#include "sim/observers/observers.h"

/** Where a warp's lanes have last written with one store to shared memory. */
typedef struct {
    uint32_t offsets[WARP_SIZE];   /**< In the block's shared memory. */
    lanes writers, recent_writers; /**< All in this block, and those since its last barrier. */
    uint64_t block_number;
    unsigned interval, bytes;
} store_record;

typedef struct {
    store_record *records; /**< By warp, then by store. */
    /** By store: one more than the last interval in which a lane has refilled its element. */
    unsigned *refilled_in;
    uint16_t *left_by; /**< By byte: one more than the thread whose leftover it is, or 0. */
    const instruction *missed_barrier; /**< NULL while the block has no leftovers. */
} block_state;

typedef struct {
    uint32_t *store_numbers; /**< By `pc`. They count from 1, and 0 is any other instruction. */
    uint32_t store_count;
    block_state *blocks; /**< By slot. */
    size_t block_count;
} leftovers;

static void record_store(leftovers *self, const warp_access *a, uint32_t store)
{
    const block *b = a->warp->block;
    const extent *e = &a->parts[0].extent;
    const uint64_t origin = e->address - e->shared_offset;
    block_state *own = &self->blocks[b->slot];
    store_record *r = &own->records[a->warp->index * self->store_count + store];
    const lanes writers = a->parts[0].members;
    const int first = first_lane(writers);

    if (r->block_number != b->number)
        r->writers = r->recent_writers = 0;
    if (r->interval != b->interval) {
        r->recent_writers = 0;
        if ((r->writers >> first & 1) && r->offsets[first] == a->addresses[first] - origin)
            own->refilled_in[store] = b->interval + 1;
    }
    if (writers == ALL_LANES)
        FOR_ALL_LANES (lane)
            r->offsets[lane] = (uint32_t)(a->addresses[lane] - origin);
    else
        FOR_LANES (lane, writers)
            r->offsets[lane] = (uint32_t)(a->addresses[lane] - origin);
    r->writers |= writers;
    r->recent_writers |= writers;
    r->block_number = b->number;
    r->interval = b->interval;
    r->bytes = a->bytes;
}

static void report(const block_state *own, const warp_access *a, const extent *e, unsigned lane,
                   unsigned absent_thread)
{
    const block *b = a->warp->block;
    device *d = b->launch->device;
    const location barrier = own->missed_barrier->source->where;

    if (hazard_has_named(d, barrier) || !hazard_is_new(d, barrier, a->in->source->where))
        return;
    hazard(culprit_of(a->warp, a->in, thread_lane(a, lane)),
           "not all threads reach the barrier at %s: %s has left the loop and ended. So this reads "
           "%s as that thread wrote it in an earlier iteration.\nGive the loop the same number of "
           "iterations in every thread of the block, and let a thread that has no element store a "
           "neutral value.",
           mention(d, barrier), thread_text(&b->launch->config, b->number, absent_thread),
           extent_place(e, a->addresses[lane]));
}

static void check_for_leftovers(block_state *own, const warp_access *a, const extent *e,
                                lanes these)
{
    FOR_LANES (lane, these) {
        uint16_t *left_by = &own->left_by[e->shared_offset + a->addresses[lane] - e->address];

        if (a->kind != READS)
            memset(left_by, 0, a->bytes * sizeof *left_by);
        else if (*left_by != 0)
            report(own, a, e, lane, *left_by - 1U);
    }
}

SIMD_FUNCTION static void follow_access(void *state, const warp_access *a)
{
    leftovers *self = state;
    const block *b = a->warp->block;
    block_state *own = &self->blocks[b->slot];

    for (int i = 0; own->missed_barrier != NULL && i < a->part_count; i++)
        if (a->parts[i].extent.shared_by == b)
            check_for_leftovers(own, a, &a->parts[i].extent, a->parts[i].members);
    if (a->kind == WRITES && a->parts[0].extent.shared_by == b &&
        self->store_numbers[a->in - a->warp->code] != 0)
        record_store(self, a, self->store_numbers[a->in - a->warp->code] - 1);
}

/** Marks what the warp's ended lanes have written with a store that they have now missed. */
static void mark_leftovers(block_state *own, const warp *w, store_record *r,
                           const instruction *barrier)
{
    launch *l = w->block->launch;
    const lanes recent = r->interval == w->block->interval ? r->recent_writers : 0;
    const lanes absent = r->block_number == w->block->number ? r->writers & ~w->live & ~recent : 0;

    if (absent == 0)
        return;
    if (own->left_by == NULL)
        own->left_by = arena_allocate(&l->memory, l->shared_bytes, sizeof *own->left_by);
    if (own->missed_barrier == NULL)
        own->missed_barrier = barrier;
    FOR_LANES (lane, absent)
        own->left_by[r->offsets[lane]] = (uint16_t)(w->index * WARP_SIZE + lane + 1);
    r->writers &= ~absent;
}

/** Unmarks the elements that the warp's lanes have written since the last barrier. */
static void unmark_fresh(block_state *own, const warp *w, const store_record *r)
{
    if (own->left_by != NULL && r->block_number == w->block->number &&
        r->interval == w->block->interval)
        FOR_LANES (lane, r->recent_writers)
            memset(&own->left_by[r->offsets[lane]], 0, r->bytes * sizeof *own->left_by);
}

static void meet(void *state, const warp *leader)
{
    leftovers *self = state;
    const block *b = leader->block;
    block_state *own = &self->blocks[b->slot];
    const size_t count = (size_t)b->launch->warps_per_block * self->store_count;

    if (b->live_threads == volume(b->launch->config.block_size))
        return;
    for (size_t i = 0; i < count; i++)
        if (own->refilled_in[i % self->store_count] == b->interval + 1)
            mark_leftovers(own, &b->warps[i / self->store_count], &own->records[i],
                           instruction_at(leader, first_lane(leader->at_barrier)));
    // A remaining thread may have taken over the element of one that has ended.
    for (size_t i = 0; i < count; i++)
        unmark_fresh(own, &b->warps[i / self->store_count], &own->records[i]);
}

static void start_cluster(void *state, const cluster *c)
{
    leftovers *self = state;
    launch *l = c->blocks->launch;

    while (self->block_count < (c->slot + 1) * l->blocks_per_cluster) {
        block_state *fresh = ARENA_APPEND(&l->memory, self->blocks, self->block_count);

        fresh->records = arena_allocate(&l->memory, (size_t)l->warps_per_block * self->store_count,
                                        sizeof *fresh->records);
        fresh->refilled_in = arena_allocate(&l->memory, self->store_count, sizeof(unsigned));
    }
    for (const block *b = c->blocks; b < c->blocks + l->blocks_per_cluster; b++) {
        block_state *own = &self->blocks[b->slot];

        memset(own->refilled_in, 0, self->store_count * sizeof(unsigned));
        if (own->missed_barrier != NULL)
            memset(own->left_by, 0, l->shared_bytes * sizeof *own->left_by);
        own->missed_barrier = NULL;
    }
}

/** Whether `jump` closes a loop that has a barrier in it. */
static bool closes_loop_with_barrier(const program *p, const instruction *jump)
{
    for (const instruction *in = p->code + jump->target; jump->flow == FLOW_BRANCH && in < jump;
         in++)
        if (in->flow == FLOW_BARRIER)
            return true;
    return false;
}

static void start_launch(void *state, launch *l)
{
    leftovers *self = state;
    const program *p = l->config.program;

    self->store_numbers = arena_allocate(&l->memory, p->code_length, sizeof *self->store_numbers);
    for (uint32_t end = 0; end < p->code_length; end++) {
        if (!closes_loop_with_barrier(p, &p->code[end]))
            continue;
        for (uint32_t pc = p->code[end].target; pc < end; pc++)
            if ((p->code[pc].flags & IS_STORE) && p->code[pc].is_plain_access &&
                (p->code[pc].space == SHARED || p->code[pc].space == GENERIC) &&
                self->store_numbers[pc] == 0)
                self->store_numbers[pc] = ++self->store_count;
    }
}

static bool has_barrier_in_loop(const program *p)
{
    for (const instruction *in = p->code; in < p->code + p->code_length; in++)
        if (closes_loop_with_barrier(p, in))
            return true;
    return false;
}

const observer leftovers_observer = {
    .applies_to = has_barrier_in_loop,
    .state_bytes = sizeof(leftovers),
    .launch_starts = start_launch,
    .cluster_starts = start_cluster,
    .memory_accessed = follow_access,
    .block_meets = meet,
};
