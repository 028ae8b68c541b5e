#include "sim/observers/undefined/origins.h"

#include "sim/machine/events.h"
#include "sim/machine/report.h"

/**
 * Finds or adds the origin for `in`'s source line. Once the table is full, its last origin stands
 * for all further lines.
 */
static bool is_new(origins *self, const instruction *in, origin *found)
{
    for (*found = self->newest; *found > 0; --*found)
        if (sim_is_same_line(self->records[*found].who.in->source->where, in->source->where))
            return false;

    const bool has_room = self->newest + 1 < DEFINED;
    *found = self->newest += has_room;
    return has_room;
}

origin origin_of_read(origins *self, const warp_access *a, unsigned lane, const extent *e,
                      uint64_t address)
{
    origin o;

    if (is_new(self, a->in, &o)) {
        culprit who = culprit_of(a->warp, a->in, thread_lane(a, lane));

        who.address = address;
        self->records[o] =
            (origin_record){who, .place = extent_place(e, address), .allocation = e->allocation,
                            .is_local = e->lane_stride != 0, .last_barrier = self->last_barrier};
        ANNOUNCE(who.launch, thread_suspected, &who);
    }
    return o;
}

origin origin_of_shuffle(origins *self, const warp *w, unsigned lane, int absent)
{
    const instruction *in = instruction_at(w, lane);
    origin o;

    if (is_new(self, in, &o)) {
        self->records[o] = (origin_record){culprit_of(w, in, lane), .absent_lane = absent};
        ANNOUNCE(w->block->launch, thread_suspected, &self->records[o].who);
    }
    return o;
}

origin origin_of_result(origins *self, const warp *w, const instruction *in, unsigned lane,
                        const char *cause)
{
    origin o;

    if (is_new(self, in, &o)) {
        self->records[o] = (origin_record){culprit_of(w, in, lane), .cause = cause};
        ANNOUNCE(w->block->launch, thread_suspected, &self->records[o].who);
    }
    return o;
}

void origin_use(origins *self, origin o, const instruction *user)
{
    if (self->records[o].first_user == NULL)
        self->records[o].first_user = user;
}

/** The last store to shared memory that stands before the read, with no barrier between. */
static const instruction *store_without_barrier(const origin_record *r)
{
    const instruction *first = r->who.launch->config.program->code;

    for (const instruction *in = r->who.in; in-- > first && in != r->last_barrier;)
        if (in->space == SHARED && (in->flags & (IS_STORE | IS_ATOMIC)))
            return in;
    return NULL;
}

static const char *advice_on(const origins *self, const origin_record *r)
{
    allocation *a = r->allocation;

    if (r->is_local)
        return "An array that a function declares starts with whatever was in its memory. Give it "
               "values where it is declared, as in int counts[16] = {0}.";
    // A fault has ended the launch, so the write that would show a race may not have run yet.
    const bool is_cut_short = r->who.launch->running_count > 0;
    const instruction *store = a == NULL && is_cut_short ? store_without_barrier(r) : NULL;
    if (store != NULL)
        return format("No barrier stands between the write at %s and this read. If another thread "
                      "is to write the element there, put __syncthreads() between the two. "
                      "Otherwise fill every element that is read.",
                      mention(r->who.launch->device, store->source->where));
    if (a == NULL && !is_cut_short && !self->has_written_shared)
        return "This launch has not written shared memory at all, which keeps nothing from earlier "
               "launches or from the host. Fill every element that is read. If the kernel works on "
               "a private copy, as after auto s = *pointer, make that a reference: auto &s.";
    if (a == NULL)
        return "Shared memory starts with whatever an earlier block left there. Fill "
               "every element that is read, with 0 where there is no data.";

    const contents *c = a->data != NULL ? contents_of(a) : NULL;
    if (c == NULL || c->copied_at == NULL)
        return format("Device memory starts with whatever was there before, and nothing has been "
                      "copied into this. Fill it first, with cudaMemcpy or cudaMemset.%s",
                      allocation_history(a));
    return format("The last copy or memset into it%s filled bytes %zu to %zu of %zu. Check that "
                  "its size is in bytes and not in elements, and check the index.%s",
                  at_site(c->copied_at), c->copy_start, c->copy_end - 1, a->bytes,
                  allocation_history(a));
}

static void report(const origins *self, const origin_record *r)
{
    device *d = r->who.launch->device;
    const location where = r->who.in->source->where, used = r->first_user->source->where;
    const char *use =
        sim_is_same_line(used, where) ? "" : format(" The value is used at %s.", mention(d, used));

    if ((r->allocation != NULL && d->reports.has_dropped_work) || hazard_has_named(d, where) ||
        !hazard_is_new(d, where, used))
        return;
    if (r->cause != NULL)
        hazard(r->who, "undefined: %s.%s\nTest the operand first, or leave the result unused.",
               r->cause, use);
    else if (r->place == NULL)
        hazard(
            r->who,
            "undefined: this shuffle reads from lane %d, which takes no part in it.%s\nKeep all 32 "
            "lanes running, with a neutral value in those that have no data. Or use the result "
            "only if the lane that it comes from is there.",
            r->absent_lane, use);
    else
        hazard(r->who, "uninitialised: this reads %s, which nothing has written.%s\n%s", r->place,
               use, advice_on(self, r));
}

void origins_report(origins *self)
{
    for (origin o = 1; o <= self->newest; o++)
        if (self->records[o].first_user != NULL &&
            !self->records[o].who.launch->has_pipeline_hazard)
            report(self, &self->records[o]);
}
