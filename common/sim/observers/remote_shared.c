/**
 * @file
 * Finds accesses to the shared memory of another block of the cluster, while it may not exist.
 *
 * Shared memory exists only from the block's start to its end. Blocks need not start or end
 * together, so a barrier of the cluster must come before the first such access, and another after
 * the last. For an arrival at an `mbarrier`, the owner's wait for it may replace the second
 * barrier.
 */
#include "sim/machine/access.h"
#include "sim/machine/report.h"
#include "sim/observers/observers.h"
#include "sim/observers/races/ordering.h"

/** The last arrival from another block at one `mbarrier`. */
typedef struct {
    const uint8_t *mbarrier;
    const block *owner;
    culprit who;
    epoch time;
} remote_arrival;

enum { REMEMBERED_ARRIVALS = 64 };

typedef struct {
    bool has_met;
    /** The last remote access since the cluster met. Its `in` is NULL if there was none. */
    culprit last_visitor;
    remote_arrival arrivals[REMEMBERED_ARRIVALS]; /**< Since the cluster met. */
    size_t arrival_count;
} cluster_state;

typedef struct {
    cluster_state *clusters; /**< By slot. */
    size_t cluster_count;
} remote_uses;

static void report_once(culprit who, const char *text)
{
    if (who.in->is_async || who.in->is_uncounted)
        pipeline_hazard(who, "this uses the shared memory of another block, which %s", text);
    else if (hazard_is_new(who.launch->device, who.in->source->where, (location){0}))
        hazard(who, "this uses the shared memory of another block, which %s", text);
}

static void note_arrival(cluster_state *c, remote_arrival arrival)
{
    size_t i = 0;

    while (i < c->arrival_count && c->arrivals[i].mbarrier != arrival.mbarrier)
        i++;
    if (i == REMEMBERED_ARRIVALS)
        return;
    c->arrivals[i] = arrival;
    c->arrival_count += i == c->arrival_count;
}

static bool is_awaited(const remote_arrival *arrival)
{
    const block *b = arrival->owner;

    for (const warp *w = b->warps; w < b->warps + b->launch->warps_per_block; w++)
        if (ordering_has_awaited(state_in(b->launch, &ordering_observer), w, arrival->mbarrier,
                                 arrival->time))
            return true;
    return false;
}

static void check_access(void *state, const warp_access *a)
{
    remote_uses *self = state;
    const block *accessor = a->warp->block;

    for (int i = 0; accessor->launch->blocks_per_cluster > 1 && i < a->part_count; i++) {
        const block *owner = a->parts[i].extent.shared_by;
        const int lane = first_lane(a->parts[i].members);
        const culprit who = culprit_of(a->warp, a->in, thread_lane(a, lane));
        cluster_state *c = &self->clusters[accessor->cluster->slot];

        if (owner == NULL || owner == accessor)
            continue;
        if (!c->has_met)
            report_once(who, "may not have started yet.\nCall cluster.sync() before it.");
        if (a->work != NULL) // machine/bulk_copy.h sees to it that the owner waits for a copy.
            continue;
        if (a->in->is_uncounted)
            note_arrival(
                c,
                (remote_arrival){
                    a->data[lane], owner, who,
                    ordering_horizon(state_in(accessor->launch, &ordering_observer), a->warp).now});
        // The owner may wait for this flag or release before it ends, so no barrier need follow.
        const bool may_be_flag = (a->in->flags & IS_ORDERED) && !(a->in->flags & ACCUMULATES);
        c->last_visitor = may_be_flag || (a->in->flags & RELEASES) ? (culprit){0} : who;
    }
}

static void start_cluster(void *state, const cluster *c)
{
    remote_uses *self = state;

    if (c->slot == self->cluster_count)
        (void)ARENA_APPEND(&c->blocks->launch->memory, self->clusters, self->cluster_count);
    self->clusters[c->slot] = (cluster_state){0};
}

static void meet(void *state, const cluster *c)
{
    remote_uses *self = state;

    self->clusters[c->slot].last_visitor = (culprit){0};
    self->clusters[c->slot].arrival_count = 0;
}

static void leave_barrier(void *state, const warp *w)
{
    remote_uses *self = state;

    self->clusters[w->block->cluster->slot].has_met = true;
}

static void end_cluster(void *state, const cluster *c)
{
    const cluster_state *ended = &((remote_uses *)state)->clusters[c->slot];

    if (ended->last_visitor.in != NULL)
        report_once(ended->last_visitor,
                    "may have ended by then.\nEnd the kernel with a cluster.sync().");
    for (size_t i = 0; i < ended->arrival_count; i++)
        if (!is_awaited(&ended->arrivals[i]))
            report_once(ended->arrivals[i].who,
                        "may have ended by then.\nLet that block wait for the last phase of this "
                        "mbarrier, or end the kernel with a cluster.sync().");
}

const observer remote_shared_observer = {
    .state_bytes = sizeof(remote_uses),
    .cluster_starts = start_cluster,
    .cluster_ends = end_cluster,
    .memory_accessed = check_access,
    .cluster_meets = meet,
    .warp_leaves = leave_barrier,
};
