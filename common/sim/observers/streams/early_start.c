/**
 * @file
 * Finds a missing `griddepcontrol.wait`.
 *
 * A *programmatic dependent launch* may start before the launch ahead of it in its stream has
 * ended. Only a thread that has waited for that launch, or is ordered after one that has, may touch
 * what that launch writes, or write what it reads.
 */
#include "sim/machine/report.h"
#include "sim/observers/observers.h"
#include "sim/observers/races/ordering.h"
#include "sim/observers/streams/uses.h"

typedef struct {
    access_record wait; /**< The warp's first. Its time is 0 if it has made none. */
    lanes are_safe;     /**< The lanes that are known to follow a wait. */
} warp_waits;

typedef struct {
    ordering *ordering;
    warp_waits *warps; /**< By slot. */
    size_t warp_count;
    bool has_reported;
} early_start;

static void start_cluster(void *state, const cluster *c)
{
    early_start *self = state;
    launch *l = c->blocks->launch;

    self->ordering = state_in(l, &ordering_observer);
    while (self->warp_count < (c->slot + 1) * l->warps_per_cluster)
        (void)ARENA_APPEND(&l->memory, self->warps, self->warp_count);
    memset(&self->warps[c->warps->slot], 0, l->warps_per_cluster * sizeof *self->warps);
}

static void note_wait(void *state, const warp *w, lanes active)
{
    early_start *self = state;
    warp_waits *own = &self->warps[w->slot];

    if (own->wait.time == 0)
        own->wait = (access_record){ordering_horizon(self->ordering, w).now,
                                    thread_id(w, first_lane(active))};
    own->are_safe |= active;
}

static bool follows_a_wait(early_start *self, const warp *w, unsigned lane)
{
    const cluster *c = w->block->cluster;
    lanes *are_safe = &self->warps[w->slot].are_safe;

    for (unsigned i = 0; i < w->block->launch->warps_per_cluster && !(*are_safe >> lane & 1); i++) {
        const access_record *wait = &self->warps[c->warps[i].slot].wait;

        *are_safe |= (lanes)(wait->time != 0 && ordering_follows(self->ordering, w, lane, wait))
                     << lane;
    }
    return *are_safe >> lane & 1;
}

static void report(const warp_access *a, const extent *e, unsigned lane, const operation *before)
{
    device *d = device_of(a->warp);
    culprit who = culprit_of(a->warp, a->in, thread_lane(a, lane));
    const bool writes = a->kind != READS;

    who.address = a->addresses[lane];
    if (hazard_is_new(d, a->in->source->where, host_site_line(before->site)))
        hazard(
            who,
            "race between launches: this %s %s, which %s%s may still be %s.\nThis launch has "
            "cudaLaunchAttributeProgrammaticStreamSerialization, so it may start before that one "
            "has ended. Call cudaGridDependencySynchronize(), which is griddepcontrol.wait, "
            "before this access.%s",
            writes ? "writes" : "reads", extent_place(e, who.address), before->name,
            at_site(before->site), writes ? "using" : "writing", allocation_lines(e->allocation));
}

static void check_access(void *state, const warp_access *a)
{
    early_start *self = state;
    const operation *before = a->warp->block->launch->operation->overlapped;
    const use_kind kind =
        (a->kind != READS ? USE_WRITES : 0) | (a->in->flags & IS_ORDERED ? USE_IS_STRONG : 0);

    for (int i = 0; i < a->part_count && self->warps[a->warp->slot].are_safe != ALL_LANES; i++) {
        const extent *e = &a->parts[i].extent;

        FOR_LANES (lane, e->allocation != NULL && !self->has_reported ? a->parts[i].members : 0) {
            if (uses_conflict(before, e->allocation, a->addresses[lane], a->bytes, kind) &&
                !follows_a_wait(self, a->warp, thread_lane(a, lane))) {
                self->has_reported = true;
                report(a, e, lane, before);
                return;
            }
        }
    }
}

const observer early_start_observer = {
    .state_bytes = sizeof(early_start),
    .cluster_starts = start_cluster,
    .predecessor_awaited = note_wait,
    .memory_accessed = check_access,
};
