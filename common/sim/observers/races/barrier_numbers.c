/**
 * @file
 * Finds two groups of warps that may use one named barrier at the same time.
 *
 * A named barrier only counts warps. So if two groups share its number, some warps of each can
 * complete it together, and go on without the rest of their group.
 */
#include "sim/machine/barrier.h"
#include "sim/machine/report.h"
#include "sim/observers/observers.h"
#include "sim/observers/races/ordering.h"

/** The arrivals that complete a barrier once. */
typedef struct {
    lanes warps;
    access_record arrivals[MAX_BLOCK_THREADS / WARP_SIZE];
} meeting;

typedef struct {
    meeting last[NAMED_BARRIERS], next[NAMED_BARRIERS];
} block_meetings;

typedef struct {
    block_meetings *blocks; /**< By slot. */
    size_t block_count;
} meetings;

static bool has_group_barriers(const program *p)
{
    for (const instruction *in = p->code; in < p->code + p->code_length; in++)
        if (in->flow == FLOW_BARRIER && (in->flags & BARRIER_IS_FOR_GROUP))
            return true;
    return false;
}

static void start_cluster(void *state, const cluster *c)
{
    meetings *self = state;
    launch *l = c->blocks->launch;

    while (self->block_count < (c->slot + 1) * l->blocks_per_cluster)
        (void)ARENA_APPEND(&l->memory, self->blocks, self->block_count);
    memset(&self->blocks[c->blocks->slot], 0, l->blocks_per_cluster * sizeof *self->blocks);
}

static void report(const warp *w, const instruction *in, lanes active, unsigned number,
                   const access_record *other)
{
    const location there = w->code[other->pc].source->where;

    if (hazard_is_new(device_of(w), in->source->where, there))
        hazard(culprit_of(w, in, first_lane(active)),
               "race: this uses barrier %u, which thread %u and its group may be using at %s.\nA "
               "barrier only counts warps, so warps of both groups can complete it together. Give "
               "each group a number of its own.",
               number, other->thread % (1 << THREAD_BITS), mention(device_of(w), there));
}

static void check_arrival(void *state, const warp *w, const instruction *in, unsigned number,
                          lanes active)
{
    block_meetings *own = &((meetings *)state)->blocks[w->block->slot];
    ordering *o = state_in(w->block->launch, &ordering_observer);
    const meeting *last = &own->last[number];

    FOR_LANES (other, last->warps >> w->index & 1 ? 0 : last->warps) {
        if (!ordering_follows(o, w, first_lane(active), &last->arrivals[other])) {
            report(w, in, active, number, &last->arrivals[other]);
            break;
        }
    }
    // The ordering observer has just moved the time on, past this arrival.
    own->next[number].arrivals[w->index] = (access_record){
        ordering_horizon(o, w).now - 1, thread_id(w, first_lane(active)), (uint32_t)(in - w->code)};
    own->next[number].warps |= 1U << w->index;
}

static void finish_meeting(void *state, const warp *const *waiters, unsigned count, unsigned number)
{
    block_meetings *own = &((meetings *)state)->blocks[waiters[0]->block->slot];

    (void)count;
    own->last[number] = own->next[number];
    own->next[number].warps = 0;
}

const observer barrier_numbers_observer = {
    .applies_to = has_group_barriers,
    .state_bytes = sizeof(meetings),
    .cluster_starts = start_cluster,
    .group_gathers = check_arrival,
    .group_meets = finish_meeting,
};
