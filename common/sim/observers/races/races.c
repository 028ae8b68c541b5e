/**
 * @file
 * Finds races within a launch, and uses of a copy that has not landed.
 *
 * Two accesses race if they touch the same byte, one writes, and nothing orders them. That is
 * judged by the synchronisation that the program has, and not by the order that they happened to
 * run in. shadow.h remembers the last accesses to each byte, and ordering.h says whether one of
 * those is certain to have come before the present one. What TMA and `wgmma` do in shared memory
 * is left to async_races.h.
 */
#include "host/memory.h"
#include "sim/machine/access.h"
#include "sim/observers/observers.h"
#include "sim/observers/races/async_races.h"

#include <stdlib.h>

typedef struct {
    ordering *ordering;
    era era;
    shadow_budget *budget;
    shadow *shared_shadows; /**< Of the blocks' shared memory, by slot. */
    size_t block_count;
    clash_log clashes;
    async_races *async; /**< NULL unless the program has TMA or `wgmma`. */
} races;

/** An allocation's shadow outlives the launch, but its records are void in another era. */
typedef struct {
    shadow shadow;
    unsigned restarts;
} lasting_shadow;

typedef struct {
    lasting_shadow *by_timekeeper;
    size_t count;
} lasting_shadows;

/** One lane's access, as it is checked against the records. */
typedef struct {
    const warp_access *access;
    const extent *extent;
    epoch fresh; /**< Older records are of an earlier launch, or of an earlier block's memory. */
    epoch block_met, warp_met;
    unsigned lane;
    access_record current;
    races *races;
} visit;

static bool is_read(const instruction *in)
{
    return !(in->flags & (IS_STORE | IS_ATOMIC));
}

/** The `init` of an `mbarrier` is one too. */
static bool is_plain_store(const instruction *in)
{
    return (in->is_plain_access || in->is_uncounted) &&
           (in->flags & (IS_STORE | IS_ORDERED)) == IS_STORE;
}

/** Whether `in` is of a kind that a correct program may leave unordered with `other`. */
static bool tolerates_race(const instruction *in, const instruction *other)
{
    if (!is_read(in))
        return in->flags & IS_ORDERED;
    // A volatile load that decides no branch reads data, not a flag. So it must be ordered, except
    // against an atomic.
    if (in->flags & IS_ORDERED)
        return in->steers || !(in->flags & IS_VOLATILE) || (other->flags & IS_ATOMIC);
    // A plain load may peek before an atomicCAS or atomicMax, which then corrects a stale value.
    return in->steers && (other->flags & IS_ATOMIC) && !(other->flags & ACCUMULATES);
}

/** The quick test, without vector clocks, that decides nearly every case. */
static inline bool is_plainly_ordered(const visit *v, const access_record *earlier)
{
    const uint32_t apart = earlier->thread ^ v->current.thread;

    return earlier->time < v->fresh || apart == 0 ||
           (earlier->time < v->block_met && apart >> THREAD_BITS == 0) ||
           (earlier->time < v->warp_met && apart < WARP_SIZE);
}

static bool reaches(const instruction *in, memory_scope scope)
{
    return !(in->flags & IS_ORDERED) || in->scope >= scope;
}

static void check_against(const visit *v, const access_record *earlier)
{
    const warp_access *a = v->access;
    const instruction *other = &a->warp->code[earlier->pc];
    // An asynchronous copy is a store only to shared memory, and reads global memory.
    const bool was_write =
        !is_read(other) && (other->space != SHARED || v->extent->shared_by != NULL);
    const bool are_meant_to_meet = tolerates_race(a->in, other) && tolerates_race(other, a->in);
    const memory_scope apart = scope_between(a->warp, earlier->thread);

    // Many threads may set one flag, or store one answer: either order leaves the same value.
    if (was_write && (a->unchanging >> v->lane & 1) && !(other->flags & IS_ATOMIC))
        return;
    if (are_meant_to_meet && reaches(a->in, apart) && reaches(other, apart))
        return;

    const order found = ordering_of(v->races->ordering, a, v->lane, earlier);
    if (found != ORDERED)
        report_clash(&v->races->clashes, a, v->extent, v->lane, v->current.time, earlier, was_write,
                     are_meant_to_meet ? OUT_OF_SCOPE : found);
}

static const instruction *last_writer(const visit *v, const cell *c)
{
    return c->write.time >= v->fresh ? &v->access->warp->code[c->write.pc & ~IN_FLIGHT] : NULL;
}

static inline void visit_cell(const visit *v, cell *c)
{
    const warp_access *a = v->access;
    const instruction *writer = last_writer(v, c);
    const bool follows_write = is_plainly_ordered(v, &c->write);

    if (c->write.time >= v->fresh && (c->write.pc & IN_FLIGHT)) {
        if (a->kind != LANDS)
            report_clash(&v->races->clashes, a, v->extent, v->lane, v->current.time, &c->write,
                         true, UNORDERED);
    } else if (!follows_write) {
        check_against(v, &c->write);
    }

    if (a->kind == READS) {
        *(is_plainly_ordered(v, &c->first_read) ? &c->first_read : &c->last_read) = v->current;
        return;
    }
    if (!is_plainly_ordered(v, &c->first_read))
        check_against(v, &c->first_read);
    if (!is_plainly_ordered(v, &c->last_read))
        check_against(v, &c->last_read);

    // Atomics need no order among themselves, so the last cannot stand for the writes before it.
    // The store that set the start value moves to `first_read`, where each later atomic is checked
    // against it. An atomic whose result is unused goes to `last_read`, so that another thread's
    // atomic stays in `write`, where a read of the total is checked against it.
    const bool adds_to_other = writer != NULL && a->kind == UPDATES && !(c->write.pc & IN_FLIGHT);
    if (adds_to_other && is_plain_store(writer))
        c->first_read = c->write;
    if (adds_to_other && (writer->flags & IS_ATOMIC) && !follows_write &&
        (a->in->unused_results & 1))
        c->last_read = v->current;
    else
        c->write = v->current;
}

/** A strong access passes on order, through the flag whose first cell is `c`. */
static void use_as_flag(const visit *v, const cell *c)
{
    const warp_access *a = v->access;
    const instruction *writer = last_writer(v, c);
    const bool is_set = writer != NULL && (writer->flags & IS_ORDERED);
    const bool is_own_warps = (c->write.thread ^ v->current.thread) < WARP_SIZE;

    if (is_set && a->kind != WRITES && !(a->in->unused_results & 1))
        ordering_read_flag(v->races->ordering, a, v->lane, &c->write);
    if (a->kind != READS)
        ordering_write_flag(v->races->ordering, a, v->lane,
                            is_set && (a->kind == UPDATES || is_own_warps));
}

/** Does what visit_cell() would for a plain load or store, if it is plainly in order. */
static inline bool record_if_plain(const visit *v, cell *c, bool reads)
{
    if (!is_plainly_ordered(v, &c->write) ||
        ((c->write.pc & IN_FLIGHT) && c->write.time >= v->fresh))
        return false;
    if (reads)
        *(is_plainly_ordered(v, &c->first_read) ? &c->first_read : &c->last_read) = v->current;
    else if (is_plainly_ordered(v, &c->first_read) && is_plainly_ordered(v, &c->last_read))
        c->write = v->current;
    else
        return false;
    return true;
}

/** The folded line's one cell, if lane i touches exactly cell i of such a line. Else NULL. */
static cell *folded_cell(const visit *v, const shadow *s, uint64_t origin)
{
    const warp_access *a = v->access;
    const uint64_t first = a->addresses[0], bytes = 1U << s->cell_bits;
    shadow_line *line = &s->lines[((first - origin) >> s->cell_bits) / WARP_SIZE];
    uint64_t astray = (first - origin) & (WARP_SIZE * bytes - 1);

    if (line->cells != NULL || a->bytes != bytes)
        return NULL;
    FOR_ALL_LANES (lane)
        astray |= a->addresses[lane] ^ (first + ((uint64_t)lane << s->cell_bits));
    return astray == 0 ? &line->folded : NULL;
}

/**
 * Records the lanes of a plain load or store that are plainly in order, and returns the lanes from
 * the first that is not. A lane touches `count` cells. This serves nearly all accesses and takes
 * most of the simulator's time, so it is inlined, for each caller's constants to specialise it.
 */
__attribute__((always_inline)) static inline lanes
record_plain_lanes(visit v, shadow *s, lanes these, bool reads, unsigned count)
{
    const warp_access *a = v.access;
    const uint64_t origin = v.extent->address - v.extent->shared_offset;
    const uint32_t first_thread = v.current.thread = thread_id(a->warp, 0);
    const unsigned cell_bits = s->cell_bits;
    cell *folded = these == ALL_LANES ? folded_cell(&v, s, origin) : NULL;

    if (folded != NULL && record_if_plain(&v, folded, reads))
        return 0;
    FOR_LANES (lane, these) {
        cell *cells = shadow_cell(s, (a->addresses[lane] - origin) >> cell_bits);

        v.current.thread = first_thread + lane;
        for (unsigned i = 0; i < count; i++)
            if (!record_if_plain(&v, &cells[i], reads))
                return these >> lane << lane;
    }
    return 0;
}

/**
 * The first and the last of each set of lanes that read one address. They suffice: a cell keeps
 * only two readers, and at most one of the two is itself the last writer, so if both are plainly
 * ordered after the write, the lanes between them are too.
 */
static lanes outermost_readers(const warp_access *a, lanes these)
{
    lanes outermost = 0;

    while (these != 0) {
        const uint64_t address = a->addresses[first_lane(these)];
        uint64_t same = these;

        if (!a->is_uniform)
            FOR_ALL_LANES (lane)
                same &= ~((uint64_t)(a->addresses[lane] != address) << (uint64_t)lane);
        outermost |= (lanes)(same & -same) | 1U << (WARP_SIZE - 1 - __builtin_clz((lanes)same));
        these &= ~(lanes)same;
    }
    return outermost;
}

static void free_lasting_shadows(void *state)
{
    lasting_shadows *shadows = state;

    for (size_t i = 0; i < shadows->count; i++)
        shadow_free(&shadows->by_timekeeper[i].shadow);
    free(shadows->by_timekeeper);
}

static shadow *shadow_of(races *self, const extent *e)
{
    allocation *a = e->allocation;

    if (a == NULL)
        return &self->shared_shadows[e->shared_by->slot];

    lasting_shadows *shadows =
        attachment_in(&a->attachments, sizeof *shadows, free_lasting_shadows);
    while (shadows->count <= self->era.timekeeper)
        APPEND(shadows->by_timekeeper, shadows->count)->shadow = (shadow){self->budget, a->bytes};

    lasting_shadow *kept = &shadows->by_timekeeper[self->era.timekeeper];
    if (kept->restarts != self->era.restarts)
        shadow_free(&kept->shadow);
    kept->restarts = self->era.restarts;
    return &kept->shadow;
}

/** Checks some lanes of an access, which all lie in `e`, and records them. */
static void check_part(races *self, const warp_access *a, const extent *e, lanes these)
{
    const warp *w = a->warp;
    const horizon h = ordering_horizon(self->ordering, w);
    const uint32_t pc = (uint32_t)(a->in - w->code) | (a->kind == RESERVES ? IN_FLIGHT : 0);
    shadow *s = shadow_of(self, e);
    visit v = {a,           e,          e->shared_by != NULL ? h.cluster_started : h.launch_started,
               h.block_met, h.warp_met, .current = {h.now, 0, pc},
               self};

    if (self->async != NULL && e->shared_by != NULL) {
        async_races_check(self->async, a, e, these, s);
        if (a->work != NULL)
            return;
    }
    shadow_prepare(s, a->bytes);

    const unsigned count = a->bytes >> s->cell_bits;
    const bool is_plain = !(a->in->flags & IS_ORDERED) && a->work == NULL;
    if (a->kind == READS && is_plain) {
        const lanes chosen = a->is_uniform || count > 1 ? outermost_readers(a, these) : these;

        if (count == 1 ? record_plain_lanes(v, s, chosen, true, 1) == 0
                       : record_plain_lanes(v, s, chosen, true, count) == 0)
            return;
    } else if (a->kind == WRITES && is_plain) {
        these = record_plain_lanes(v, s, these, false, count);
    }
    FOR_LANES (lane, these) {
        cell *cells =
            shadow_cell(s, (e->shared_offset + a->addresses[lane] - e->address) >> s->cell_bits);

        v.lane = lane;
        v.current.thread = thread_id(w, thread_lane(a, lane));
        if ((a->in->flags & IS_ORDERED) && a->work == NULL)
            use_as_flag(&v, cells);
        for (unsigned i = 0; i < count; i++) {
            if (a->work != NULL && cells[i].write.time >= v.fresh)
                async_races_check_fence(self->async, a, e, lane, &cells[i].write);
            visit_cell(&v, &cells[i]);
        }
    }
}

static void record_wait(races *self, const warp_access *a)
{
    clash_log *log = &self->clashes;

    while (log->phase_count <= a->warp->slot)
        *ARENA_APPEND(&a->warp->block->launch->memory, log->phases, log->phase_count) =
            (phase_history){0};
    phases_record(&log->phases[a->warp->slot], a, ordering_horizon(self->ordering, a->warp).now);
}

SIMD_FUNCTION static void check_access(void *state, const warp_access *a)
{
    if (is_mbarrier_wait(a))
        record_wait(state, a);
    for (int i = 0; i < a->part_count; i++) {
        const extent *e = &a->parts[i].extent;

        if ((is_global(e) && !e->allocation->is_hollow) || e->shared_by != NULL)
            check_part(state, a, e, a->parts[i].members);
    }
}

static void start_launch(void *state, launch *l)
{
    races *self = state;

    self->ordering = state_in(l, &ordering_observer);
    self->era = ordering_era(self->ordering);
    self->budget = shadow_budget_of(l->device);
    self->async = async_races_create(l, self->ordering, &self->clashes);
}

static void start_work(void *state, const async_work *work)
{
    races *self = state;

    async_races_start_work(self->async, work,
                           work->receiver != NULL ? &self->shared_shadows[work->receiver->slot]
                                                  : NULL);
}

static void finish_reads(void *state, const async_work *work)
{
    async_races_finish_reads(((races *)state)->async, work);
}

static void finish_work(void *state, const async_work *work)
{
    async_races_finish_work(((races *)state)->async, work);
}

static void pass_proxy_fence(void *state, const warp *w, const instruction *in, lanes active)
{
    races *self = state;

    if (self->async != NULL)
        async_races_pass_fence(self->async, w, in, active);
}

static void start_cluster(void *state, const cluster *c)
{
    races *self = state;
    const launch *l = c->blocks->launch;

    while (self->block_count < (c->slot + 1) * l->blocks_per_cluster)
        *APPEND(self->shared_shadows, self->block_count) = (shadow){self->budget, l->shared_bytes};
    for (size_t i = 0; i < l->warps_per_cluster && c->warps[i].slot < self->clashes.phase_count;
         i++)
        self->clashes.phases[c->warps[i].slot] = (phase_history){0};
    if (self->async != NULL)
        async_races_start_cluster(self->async, c);
}

static void end_cluster(void *state, const cluster *c)
{
    (void)c;
    report_held_clash(&((races *)state)->clashes, true);
}

static void fail_access(void *state, const warp_access *a, const extent *near)
{
    (void)a, (void)near;
    report_held_clash(&((races *)state)->clashes, false);
}

static void stop_launch(void *state, const launch *l)
{
    (void)l;
    report_held_clash(&((races *)state)->clashes, false);
}

static void free_state(void *state)
{
    races *self = state;

    for (size_t i = 0; i < self->block_count; i++)
        shadow_free(&self->shared_shadows[i]);
    free(self->shared_shadows);
    if (self->async != NULL)
        async_races_free(self->async);
}

const observer races_observer = {
    .state_bytes = sizeof(races),
    .free_state = free_state,
    .launch_starts = start_launch,
    .cluster_starts = start_cluster,
    .cluster_ends = end_cluster,
    .launch_stops = stop_launch,
    .memory_accessed = check_access,
    .access_fails = fail_access,
    .proxy_fence_passed = pass_proxy_fence,
    .async_work_starts = start_work,
    .async_work_has_read = finish_reads,
    .async_work_ends = finish_work,
};
