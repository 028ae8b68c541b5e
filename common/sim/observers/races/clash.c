#include "sim/observers/races/clash.h"

#include "sim/machine/events.h"
#include "sim/observers/races/cures.h"
#include "sim/observers/races/idioms.h"

typedef struct judged_pair {
    const instruction *writer, *other;
    idiom idiom;
} judged_pair;

typedef struct reported_race {
    uint64_t array;
    location lines[2];
} reported_race;

static void note_idiom(const clash *c, idiom found)
{
    device *d = c->launch->device;
    const location where = c->launch->config.program->where;

    if (found == SETS_MARKS)
        report_note(d, where,
                    "in %s, threads test values while others set them at %s. All store the same "
                    "value, and a thread that misses a store only sets more such marks. That is "
                    "harmless in a search by levels, a flood fill or a sieve.",
                    c->launch->config.name, mention(d, c->writer->source->where));
    else if (found == RELAXES)
        report_note(d, where,
                    "in %s, threads read values while others improve them at %s, so an improvement "
                    "can be lost. That is harmless if the step is repeated until no thread raises "
                    "its flag.",
                    c->launch->config.name, mention(d, c->writer->source->where));
}

static bool is_idiom(clash_log *log, launch *l, const clash *c)
{
    for (const judged_pair *p = log->pairs; p < log->pairs + log->pair_count; p++)
        if (p->writer == c->writer && p->other == c->other)
            return p->idiom != NO_IDIOM;

    const idiom found = idiom_of(l->config.program, c->writer, c->other);
    *ARENA_APPEND(&l->memory, log->pairs, log->pair_count) =
        (judged_pair){c->writer, c->other, found};
    note_idiom(c, found);
    return found != NO_IDIOM;
}

/** Records the race, and returns whether it has its array or a line in common with an earlier one.
 */
static bool repeats_a_mistake(clash_log *log, launch *l, const clash *c, const extent *e)
{
    const reported_race race = {e->address, {c->writer->source->where, c->other->source->where}};

    for (const reported_race *r = log->reported; r < log->reported + log->reported_count; r++) {
        if (r->array == race.array)
            return true;
        for (int i = 0; i < 4; i++)
            if (is_same_line(r->lines[i / 2], race.lines[i % 2]))
                return true;
    }
    *ARENA_APPEND(&l->memory, log->reported, log->reported_count) = race;
    return false;
}

/** The waits of that thread's warp, if the thread is in the cluster of `w` and has made any. */
static const phase_history *phases_of(const clash_log *log, const warp *w, uint32_t thread)
{
    const unsigned rank = (thread >> THREAD_BITS) % w->block->launch->blocks_per_cluster;

    if (scope_between(w, thread) > CLUSTER_SCOPE)
        return NULL;

    const size_t slot =
        w->block->cluster->blocks[rank].warps[thread % (1 << THREAD_BITS) / WARP_SIZE].slot;
    return slot < log->phase_count && log->phases[slot].last != NULL ? &log->phases[slot] : NULL;
}

const char *cure_for_wrong_phase(const clash_log *log, const warp *w, uint32_t thread, epoch time,
                                 bool reads)
{
    const phase_history *h = phases_of(log, w, thread);

    return h != NULL ? phases_cure(h, device_of(w), time, reads) : NULL;
}

bool has_awaited_only_others(const clash_log *log, const warp *w, uint32_t thread,
                             const uint8_t *mbarrier)
{
    const phase_history *h = phases_of(log, w, thread);

    return h != NULL && phases_lack(h, mbarrier);
}

/** Sets the clash's `mbarrier_wait`, and returns the advice on a wrong phase or NULL. */
static const char *examine_waits(const clash_log *log, const warp *w, clash *c,
                                 const epoch times[2], const bool reads[2])
{
    for (int side = 0; side < 2; side++) {
        const phase_history *h = phases_of(log, w, c->threads[side]);
        const char *cure = cure_for_wrong_phase(log, w, c->threads[side], times[side], reads[side]);

        if (cure != NULL)
            return cure;
        if (h != NULL)
            c->mbarrier_wait = h->last;
    }
    return NULL;
}

static const char *verb(const instruction *in, bool is_past)
{
    if (in->flags & IS_ATOMIC)
        return is_past ? "updated" : "updates";
    return is_past ? "wrote" : "writes";
}

/** A report with its two threads, and with the start of its text: "reads byte 4 of the input". */
static race_report begin_report(const warp_access *a, const extent *e, unsigned lane,
                                const access_record *earlier)
{
    race_report r = {culprit_of(a->warp, a->in, thread_lane(a, lane)),
                     {a->warp->block->launch, &a->warp->code[earlier->pc & ~IN_FLIGHT],
                      earlier->thread >> THREAD_BITS, earlier->thread % (1 << THREAD_BITS)},
                     format("%s %s", a->kind != READS ? verb(a->in, false) : "reads",
                            extent_place(e, a->addresses[lane])),
                     e->allocation};

    r.who.address = a->addresses[lane];
    return r;
}

static race_report with_cure(race_report r, const extent *e, bool was_write, const char *cure)
{
    const launch *l = r.who.launch;

    r.text =
        format("race: this %s, which %s %s at %s." RACE_ADVICE_START "%s%s", r.text,
               thread_text(&l->config, r.rival.block_number, r.rival.thread),
               was_write ? verb(r.rival.in, true) : "read",
               mention_instruction(l->device, r.rival.in), cure, allocation_lines(e->allocation));
    return r;
}

static void show(race_report r)
{
    r.who.rival = &r.rival;
    hazard(r.who, "%s", r.text);
}

static bool waits_for_blocks(const race_report *r)
{
    const launch *l = r->who.launch;

    return r->allocation != NULL && volume(l->config.grid_size) > 1 &&
           l->device->settings.continues_after_hazards;
}

void report_held_clash(clash_log *log, bool may_come)
{
    const race_report held = log->held;

    if (held.text == NULL || (may_come && waits_for_blocks(&held)))
        return;
    log->held.text = NULL;
    mention(held.who.launch->device, held.rival.in->source->where);
    show(held);
}

static void hold(clash_log *log, race_report r, bool is_within_warp)
{
    log->held = r;
    log->held_is_within_warp = is_within_warp;
    ANNOUNCE(r.who.launch, thread_suspected, &log->held.who);
}

static void report_early_use(const warp_access *a, const extent *e, unsigned lane,
                             const access_record *copy)
{
    device *d = device_of(a->warp);
    const location copied_at = a->warp->code[copy->pc & ~IN_FLIGHT].source->where;

    if (!hazard_is_new(d, a->in->source->where, copied_at))
        return;

    race_report r = begin_report(a, e, lane, copy);
    r.text =
        format("use before the wait: this %s, which the asynchronous copy at %s has yet to "
               "fill.\nCommit the copy and wait for it first%s. If another thread made it, a "
               "barrier must follow the wait.",
               r.text, mention(d, copied_at),
               r.rival.in->is_async ? ", with a cp.async.bulk.wait_group that has no .read" : "");
    show(r);
}

void report_clash(clash_log *log, const warp_access *a, const extent *e, unsigned lane, epoch now,
                  const access_record *earlier, bool was_write, order found)
{
    if (a->warp->block->launch->has_pipeline_hazard)
        return;
    if (earlier->pc & IN_FLIGHT) {
        report_early_use(a, e, lane, earlier);
        return;
    }

    const warp *w = a->warp;
    launch *l = w->block->launch;
    const instruction *other = &w->code[earlier->pc];
    const bool writes = a->kind != READS;
    const bool is_writer = writes && !(was_write && (a->in->flags & IS_ATOMIC));
    clash c = {is_writer ? a->in : other,
               is_writer ? other : a->in,
               writes && was_write,
               found,
               scope_between(w, earlier->thread),
               {thread_id(w, thread_lane(a, lane)), earlier->thread},
               .launch = l};

    if (is_idiom(log, l, &c))
        return;

    const bool replaces_held = log->held.text != NULL && c.apart != BLOCK_SCOPE &&
                               e->allocation != NULL && e->allocation == log->held.allocation;
    if (replaces_held)
        log->held.text = NULL;

    const bool is_new = (hazard_is_new(l->device, a->in->source->where, other->source->where) &&
                         !repeats_a_mistake(log, l, &c, e)) ||
                        replaces_held;
    const bool widens_held = log->held.text != NULL && log->held_is_within_warp &&
                             c.apart == BLOCK_SCOPE && !is_in_one_warp(&c);
    if (!is_new && !widens_held)
        return;

    const char *cure =
        examine_waits(log, w, &c, (epoch[]){now, earlier->time}, (bool[]){!writes, !was_write});
    cure = cure != NULL ? cure : cure_other_than_barrier(&c);
    if (cure != NULL && is_new)
        show(with_cure(begin_report(a, e, lane, earlier), e, was_write, cure));
    if (cure != NULL || (log->lacks_barrier && !widens_held))
        return;

    const race_report r = begin_report(a, e, lane, earlier);
    l->device->reports.tally.barriers_advised += !log->lacks_barrier;
    log->lacks_barrier = true;
    log->held.text = NULL;
    // A launch that ends at its first report is a test at a small shape, and larger ones follow. So
    // it is advised the barrier of the whole block, wherever that is legal.
    if (is_in_one_warp(&c) &&
        (l->device->settings.continues_after_hazards || divergent_branch_around(&c) != NULL))
        hold(log, with_cure(r, e, was_write, cure_within_warp(&c)), true);
    else if (waits_for_blocks(&r))
        hold(log, with_cure(r, e, was_write, cure_by_barrier(&c)), false);
    else
        show(with_cure(r, e, was_write, cure_by_barrier(&c)));
}
