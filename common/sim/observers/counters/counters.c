/**
 * @file
 * Counts while a launch runs, and adds the counts to the profile if it ends without a fault.
 *
 * Counts are kept for each instruction, in each interval between barriers. access_cost.h says what
 * a request costs, and merge.h which accesses a card would have made as one.
 */
#include "sim/observers/counters/counters.h"

#include "host/memory.h"
#include "sim/machine/access.h"
#include "sim/machine/sample.h"
#include "sim/observers/counters/access_cost.h"
#include "sim/observers/counters/merge.h"
#include "sim/observers/observers.h"

/** What one instruction did in one interval. */
typedef struct {
    counts counts;
    /**
     * A difference array: the straight runs that start here minus those that end here, and the same
     * for their lanes. A run of any length takes two updates, and prefix sums give each
     * instruction's count.
     */
    int64_t more_runs, more_lanes;
} instruction_counts;

typedef struct {
    /** By interval and by `pc`. Each interval is allocated when it is first needed. */
    instruction_counts *intervals[SIM_MAX_INTERVALS];
    sim_waste **wastes; /**< By `pc`. */
    const merging *merged;
    unsigned *merge_phases; /**< By `pc`: where the instruction stands in its `period`. */
    counts *by_instruction;
    /** How many instructions each running warp has run, by its slot, and the most of any so far. */
    uint64_t *warp_lengths, longest_warp;
    size_t warp_count;
    uint64_t downloaded_bytes; /**< Written to memory that the host can reach. */
    const allocation *last_listed;
    sim_request source; /**< An asynchronous copy's read, kept until its write is announced. */
} counters;

static void start_launch(void *state, launch *l)
{
    counters *self = state;
    const program *p = l->config.program;

    self->wastes = arena_allocate(&l->memory, p->code_length, sizeof(sim_waste *));
    self->by_instruction = arena_allocate(&l->memory, p->code_length, sizeof(counts));
    self->merged = merge_shared_accesses(l->device, p);
    self->merge_phases = arena_allocate(&l->memory, p->code_length, sizeof(unsigned));
}

static void start_cluster(void *state, const cluster *c)
{
    counters *self = state;
    launch *l = c->blocks->launch;
    const size_t warps = l->warps_per_cluster;

    while (self->warp_count < (c->slot + 1) * warps)
        (void)ARENA_APPEND(&l->memory, self->warp_lengths, self->warp_count);
    memset(&self->warp_lengths[c->slot * warps], 0, warps * sizeof *self->warp_lengths);
}

/** The counts of the warp's present interval, by `pc`. */
static instruction_counts *interval_of(counters *self, const warp *w)
{
    launch *l = w->block->launch;
    const unsigned passed = w->block->interval;
    instruction_counts **interval =
        &self->intervals[passed < SIM_MAX_INTERVALS ? passed : SIM_MAX_INTERVALS - 1];

    if (*interval == NULL)
        *interval =
            arena_allocate(&l->memory, l->config.program->code_length + 1, sizeof **interval);
    return *interval;
}

static uint64_t *counts_of(counters *self, const warp *w, const instruction *in)
{
    return interval_of(self, w)[in - w->code].counts.of;
}

SIMD_FUNCTION static void count_run(void *state, const warp *w, uint32_t first_pc, uint32_t end_pc,
                                    lanes active)
{
    counters *self = state;
    instruction_counts *by_pc = interval_of(self, w);

    if ((self->warp_lengths[w->slot] += end_pc - first_pc) > self->longest_warp)
        self->longest_warp = self->warp_lengths[w->slot];
    by_pc[first_pc].more_runs++;
    by_pc[end_pc].more_runs--;
    by_pc[first_pc].more_lanes += lane_count(active);
    by_pc[end_pc].more_lanes -= lane_count(active);
}

/** All lanes take part in a branch, whichever way they go. Any other predicate leaves some idle. */
static void count_predicate(void *state, const warp *w, const instruction *in, lanes active,
                            lanes enabled)
{
    if (in->flow != FLOW_BRANCH)
        counts_of(state, w, in)[ACTIVE_LANES] -= lane_count(active & ~enabled);
    else if (enabled != 0)
        counts_of(state, w, in)[DIVERGENT_BRANCHES]++;
}

static void count_barrier(void *state, const warp *leader)
{
    counts_of(state, leader, instruction_at(leader, first_lane(leader->at_barrier)))[BARRIERS]++;
}

static void count_group_barrier(void *state, const warp *const *waiters, unsigned count,
                                unsigned number)
{
    (void)count, (void)number;
    count_barrier(state, waiters[0]);
}

static void count_cluster_barrier(void *state, const warp *w, const instruction *in, lanes active)
{
    (void)active;
    counts_of(state, w, in)[BARRIERS] += w->block->cluster->threads_arrived == 0;
}

static void add_waste(sim_waste *to, const sim_request *example, sim_cost cost, uint64_t spent,
                      uint64_t excess)
{
    if (to->cost.spent == 0 || cost.spent - cost.needed > to->cost.spent - to->cost.needed) {
        to->example = *example;
        to->cost = cost;
    }
    to->spent += spent;
    to->excess += excess;
}

static void count_request(counters *self, const warp_access *a, const sim_request *r)
{
    sim_cost cost = cost_of(r);
    uint64_t *of = counts_of(self, a->warp, a->in);
    sim_waste **kept = &self->wastes[a->in - a->warp->code];

    if (a->kind == READS && (a->in->flags & IS_STORE)) {
        self->source = *r;
    } else if (a->kind == RESERVES && self->source.active == r->active &&
               self->source.bytes == r->bytes) {
        const copy_cost copy = cost_of_copy(&self->source, r);

        of[GLOBAL_SECTORS] += copy.sectors - cost_of(&self->source).spent;
        cost = copy.shared;
        self->source.active = 0;
    }
    if (r->is_shared) {
        of[SHARED_REQUESTS]++;
        of[SHARED_WAVEFRONTS] += cost.spent;
        of[BANK_CONFLICTS] += cost.spent - cost.needed;
    } else {
        of[GLOBAL_REQUESTS]++;
        of[GLOBAL_SECTORS] += cost.spent;
        of[GLOBAL_LINES] += cost.lines;
    }
    if (*kept == NULL)
        *kept = arena_allocate(&a->warp->block->launch->memory, 1, sizeof **kept);
    add_waste(*kept, r, cost, cost.spent, cost.spent - cost.needed);
}

static void list_array(counters *self, const allocation *a)
{
    sim_profile *into = a->device->settings.profile;

    self->last_listed = a;
    for (size_t i = into->array_count; i-- > 0;)
        if (into->arrays[i].address == a->address)
            return;
    *APPEND(into->arrays, into->array_count) =
        (sim_array){a->address, a->bytes, a->kind == CONSTANT_MEMORY};
}

/** The bytes that a card moves for each lane of this access. 0 if a wider access covers it. */
static unsigned next_width(counters *self, const warp_access *a)
{
    const size_t pc = a->in - a->warp->code;
    const merging *m = &self->merged[pc];

    if (m->period == 0)
        return a->bytes;

    const unsigned phase = self->merge_phases[pc];
    self->merge_phases[pc] = phase + 1 < m->period ? phase + 1 : 0;
    return phase < m->width_count ? m->widths[phase] : 0;
}

SIMD_FUNCTION static void count_access(void *state, const warp_access *a)
{
    counters *self = state;
    lanes in_global = 0, in_any_shared = 0, in_own_shared = 0;
    sim_request r;

    // As on a card, an access to another block's shared memory is no wavefront of this block's.
    for (int i = 0; i < a->part_count; i++) {
        const extent *e = &a->parts[i].extent;

        if (e->allocation != NULL && e->allocation != self->last_listed &&
            e->allocation->kind != KERNEL_HEAP)
            list_array(self, e->allocation);
        in_global |= is_global(e) ? a->parts[i].members : 0;
        if (a->kind != READS && a->kind != LANDS && is_global(e) && is_on_host(e->allocation))
            self->downloaded_bytes += (uint64_t)a->bytes * lane_count(a->parts[i].members);
        in_any_shared |= e->shared_by != NULL ? a->parts[i].members : 0;
        in_own_shared |=
            e->shared_by != NULL && e->shared_by == a->warp->block ? a->parts[i].members : 0;
    }
    if (a->work != NULL && a->kind != LANDS)
        counts_of(self, a->warp, a->in)[a->kind == READS ? BULK_READ_BYTES : BULK_WRITTEN_BYTES] +=
            (uint64_t)a->bytes * lane_count(in_global);
    if ((in_global | in_any_shared) == 0 || a->work != NULL || a->kind == LANDS ||
        a->in->is_uncounted)
        return;
    if (a->kind == UPDATES) {
        uint64_t *of = counts_of(self, a->warp, a->in);

        of[ATOMICS] += lane_count(a->active);
        of[SHARED_ATOMICS] += lane_count(in_any_shared);
        of[GLOBAL_ATOMICS] += lane_count(in_global);
        return;
    }

    const uint64_t bytes = r.bytes = next_width(self, a);
    if (bytes == 0)
        return;
    FOR_ALL_LANES (lane)
        r.addresses[lane] = a->addresses[lane] & -bytes;
    r.is_load = a->kind == READS;
    for (int is_shared = 0; is_shared < 2; is_shared++) {
        r.is_shared = is_shared;
        r.active = is_shared ? in_own_shared : in_global;
        if (r.active != 0)
            count_request(self, a, &r);
    }
}

static void count_work(void *state, const async_work *work)
{
    uint64_t *of = counts_of(state, work->warp, work->in);

    of[BULK_COPIES] += !work->in->is_matrix && !work->repeats_multicast;
    of[WGMMAS] += work->in->is_matrix;
    of[WGMMA_SHARED_BYTES] += work->in->is_matrix ? work->bytes : 0;
}

static sim_site *site_of(sim_profile *into, const char *kernel_name, const statement *s,
                         unsigned interval)
{
    for (size_t i = into->site_count; i-- > 0;) {
        sim_site *known = &into->sites[i];

        if (known->interval == interval && sim_is_same_line(known->where, s->where) &&
            known->kernel == kernel_name && span_is(s->opcode, known->opcode))
            return known;
    }

    sim_site *added = APPEND(into->sites, into->site_count);
    *added = (sim_site){kernel_name, s->where,
                        format("%.*s", s->opcode.length, or_empty(s->opcode.start)), interval};
    return added;
}

/** Finds or adds the line's entry. With `like`, its requests must be of that kind too. */
static sim_waste *waste_at(sim_waste **list, size_t *count, location where, const sim_request *like)
{
    for (size_t i = 0; i < *count; i++) {
        sim_waste *known = &(*list)[i];

        if (sim_is_same_line(known->where, where) &&
            (like == NULL || (known->example.is_shared == like->is_shared &&
                              known->example.is_load == like->is_load)))
            return known;
    }
    APPEND(*list, *count)->where = where;
    return &(*list)[*count - 1];
}

static counts scaled(counts c, double weight)
{
    for (counter which = 0; which < COUNTER_COUNT && weight != 1; which++)
        c.of[which] = (uint64_t)((double)c.of[which] * weight + 0.5);
    return c;
}

static void add_launch(counters *self, sim_profile *into, const launch *l)
{
    const launch_config *config = &l->config;
    const program *p = config->program;
    const double weight = sample_weight(l);
    counts total = {{[LAUNCHES] = 1}};

    for (unsigned interval = 0; interval < SIM_MAX_INTERVALS; interval++) {
        int64_t runs = 0, active_lanes = 0;

        for (size_t pc = 0; self->intervals[interval] != NULL && pc < p->code_length; pc++) {
            instruction_counts *c = &self->intervals[interval][pc];

            c->counts.of[LANE_SLOTS] = WARP_SIZE * (runs += c->more_runs);
            c->counts.of[ACTIVE_LANES] += active_lanes += c->more_lanes;
            if (runs == 0 || weight == 0)
                continue;
            counts_add(&self->by_instruction[pc], &c->counts);
            c->counts = scaled(c->counts, weight);
            counts_add(&total, &c->counts);
            counts_add(&site_of(into, config->name, &p->statements[pc], interval)->counts,
                       &c->counts);
        }
    }
    for (size_t pc = 0; pc < p->code_length; pc++) {
        const sim_waste *w = self->wastes[pc];
        const location where = p->statements[pc].where;

        if (w == NULL || weight == 0)
            continue;

        const uint64_t spent = (uint64_t)((double)w->spent * weight);
        const uint64_t excess = (uint64_t)((double)w->excess * weight);
        add_waste(waste_at(&into->lines, &into->line_count, where, NULL), &w->example, w->cost,
                  spent, excess);
        add_waste(waste_at(&into->accesses, &into->access_count, where, &w->example), &w->example,
                  w->cost, spent, excess);
    }
    into->downloaded_bytes += self->downloaded_bytes;
    *APPEND(into->launches, into->launch_count) =
        (sim_launch){config->name,
                     p->where,
                     config->grid_size,
                     config->block_size,
                     total,
                     self->longest_warp,
                     .shared_bytes = p->static_shared_bytes + config->dynamic_shared_bytes,
                     .registers = config->registers,
                     .stack_bytes = config->stack_bytes};
}

const counts *counters_by_instruction(const launch *l)
{
    return ((const counters *)state_in(l, &counters_observer))->by_instruction;
}

static void end_launch(void *state, const launch *l)
{
    if (l->team->error == SIM_SUCCESS)
        add_launch(state, l->device->settings.profile, l);
}

const observer counters_observer = {
    .state_bytes = sizeof(counters),
    .launch_starts = start_launch,
    .launch_ends = end_launch,
    .cluster_starts = start_cluster,
    .instructions_ran = count_run,
    .predicate_filters = count_predicate,
    .memory_accessed = count_access,
    .async_work_starts = count_work,
    .block_meets = count_barrier,
    .group_meets = count_group_barrier,
    .warp_arrives = count_cluster_barrier,
};
