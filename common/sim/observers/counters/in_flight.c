/**
 * @file
 * Follows which global loads each warp of a launch's first block has under way.
 *
 * A warp's loads are numbered from 1, and each register remembers the last load that its value
 * comes from. A load does not hold its warp up. The first sum, store or branch that needs its value
 * does, and then all earlier loads have arrived too.
 *
 * The compiler moves a load up past such waits, but not past a loop's jump back, a barrier, a wait
 * that the load's address needs, or a store that may change what it loads. So there are two counts:
 * `arrived` goes by the order of the code, and `settled` only by the waits that no load can pass.
 */
#include "sim/machine/bulk_copy.h"
#include "sim/observers/observers.h"
#include "sim/ops/dataflow.h"

#include <stdlib.h>

enum { COPY_GROUPS = 16, REMEMBERED_LOADS = 256 };

/**
 * A load counts as overlapped if its warp runs so many float additions, MMAs or loads from shared
 * memory in the meantime. The last count because PTX may list the sums that use them much later.
 */
enum { WORK_TO_OVERLAP = 8 };

typedef enum {
    PASSES_VALUES_ON, /**< The compiler can put it off until its result is needed. */
    LOADS,
    LOADS_READ_ONLY,
    WORKS,
    STORES_GLOBALLY,
    NEEDS_VALUES,
    BRANCHES_FORWARD,
    ENDS_REGION,
    COMMITS_COPIES,
    AWAITS_COPIES,
    AWAITS_MBARRIER,
} role;

typedef struct {
    uint32_t *source; /**< By register: the number of the load, or 0. */
    uint32_t issued, arrived, settled;
    uint32_t stored; /**< The last load whose value a global store has needed. */
    uint32_t group_ends[COPY_GROUPS], groups, groups_landed; /**< Of `cp.async`. */
    uint32_t work, work_before[REMEMBERED_LOADS]; /**< So far, and before each of the last loads. */
    /** PTX may list a load late in its basic block, and the compiler moves it up to the start. */
    uint32_t work_at_branch;
    bool is_polling;
} warp_loads;

typedef struct {
    const block *followed; /**< NULL before that block has started, and after it has ended. */
    role *roles;           /**< By `pc`. */
    warp_loads *warps;
    sim_in_flight found;
} in_flight;

static role role_of(const program *p, const instruction *in)
{
    const bool may_be_global = in->space == GLOBAL || in->space == GENERIC;
    char *opcode = strndup(or_empty(in->source->opcode.start), in->source->opcode.length);
    const bool sums = sim_adds_floats(opcode) || sim_multiplies_matrices(opcode);

    free(opcode);
    if (opcode_is(in, "cp.") && opcode_modifier(in, ".bulk") != NULL)
        return in->is_async && in->source_space == GLOBAL ? LOADS_READ_ONLY : NEEDS_VALUES;
    if (in->flow == FLOW_WARPGROUP)
        return sums ? WORKS : NEEDS_VALUES;
    if (opcode_is(in, "cp.async.commit") || opcode_is(in, "cp.async.mbarrier"))
        return COMMITS_COPIES;
    if (opcode_is(in, "cp.async."))
        return opcode_is(in, "cp.async.wait") ? AWAITS_COPIES : LOADS_READ_ONLY;
    if (opcode_is(in, "mbarrier.try_wait") || opcode_is(in, "mbarrier.test_wait"))
        return AWAITS_MBARRIER;
    if (in->is_plain_access && may_be_global && !(in->flags & IS_STORE))
        return opcode_is(in, "ld.global.nc") ? LOADS_READ_ONLY : LOADS;
    if (in->flags & (IS_STORE | IS_ATOMIC))
        return may_be_global ? STORES_GLOBALLY : NEEDS_VALUES;
    if (in->flow == FLOW_BRANCH && in->target > (uint32_t)(in - p->code))
        return BRANCHES_FORWARD;
    if (in->flow == FLOW_COLLECTIVE)
        return NEEDS_VALUES;
    return in->flow != FLOW_NEXT         ? ENDS_REGION
           : sums || in->space == SHARED ? WORKS
                                         : PASSES_VALUES_ON;
}

static void raise_to(uint32_t *count, uint32_t value)
{
    *count = value > *count ? value : *count;
}

/** Lands the groups of asynchronous copies, but for the `left` newest. */
static void land_groups(warp_loads *w, uint64_t left)
{
    if (left >= w->groups || left >= COPY_GROUPS)
        return;
    raise_to(&w->groups_landed, w->groups - left);
    raise_to(&w->settled, w->group_ends[(w->groups - 1 - left) % COPY_GROUPS]);
}

static void follow_copies(warp_loads *w, const instruction *in, role what)
{
    if (what == COMMITS_COPIES || opcode_is(in, "cp.async.wait_all") ||
        opcode_is(in, "cp.async.bulk"))
        w->group_ends[w->groups++ % COPY_GROUPS] = w->issued;
    if (what == AWAITS_COPIES)
        land_groups(w, in->source->operand_count > 0 ? in->source->operands->literal.bits : 0);
    // However often a warp polls an mbarrier between two pieces of work, it waits for the oldest
    // group only.
    if (what == AWAITS_MBARRIER && !w->is_polling)
        land_groups(w, w->groups - w->groups_landed - 1);
    w->is_polling |= what == AWAITS_MBARRIER;
}

static void follow(sim_in_flight *found, warp_loads *w, const instruction *in, role what)
{
    const bool loads = what == LOADS || what == LOADS_READ_ONLY;
    const uint32_t arrived_before = w->arrived;
    uint32_t source = w->source[in->predicate];

    FOR_OPERANDS (o, in)
        if (!o->is_written)
            raise_to(&source, w->source[o->reg]);
    if (what != PASSES_VALUES_ON)
        raise_to(&w->arrived, source);
    if (loads || what == BRANCHES_FORWARD)
        raise_to(&w->settled, what == LOADS && w->stored > source ? w->stored : source);
    if (what == ENDS_REGION)
        raise_to(&w->settled, w->arrived);
    if (what == ENDS_REGION || what == BRANCHES_FORWARD || what >= AWAITS_COPIES)
        w->work_at_branch = w->work;
    if (what == STORES_GLOBALLY)
        raise_to(&w->stored, source);
    if (loads) {
        source = ++w->issued;
        w->work_before[source % REMEMBERED_LOADS] = w->work_at_branch;
        found->loads++;
        raise_to(&found->most_loads, w->issued - w->settled);
    }
    if (what == LOADS_READ_ONLY || what >= COMMITS_COPIES)
        follow_copies(w, in, what);
    raise_to(&w->arrived, w->settled);
    for (uint32_t load = arrived_before + 1; load <= w->arrived; load++)
        found->overlapped_loads +=
            w->work - w->work_before[load % REMEMBERED_LOADS] >= WORK_TO_OVERLAP;
    if (what == WORKS) {
        w->work++;
        w->is_polling = false;
    }
    FOR_OPERANDS (o, in)
        if (o->is_written && o->reg != SINK_REGISTER)
            w->source[o->reg] = source;
}

static void start_cluster(void *state, const cluster *c)
{
    in_flight *self = state;
    launch *l = c->blocks->launch;
    const program *p = l->config.program;

    if (self->warps != NULL)
        return;
    self->followed = c->blocks;
    self->roles = arena_allocate(&l->memory, p->code_length, sizeof *self->roles);
    self->warps = arena_allocate(&l->memory, l->warps_per_block, sizeof *self->warps);
    for (size_t pc = 0; pc < p->code_length; pc++)
        self->roles[pc] = role_of(p, &p->code[pc]);
    for (unsigned i = 0; i < l->warps_per_block; i++)
        self->warps[i].source = arena_allocate(&l->memory, p->register_count, sizeof(uint32_t));
}

static void end_cluster(void *state, const cluster *c)
{
    in_flight *self = state;

    if (self->followed == c->blocks)
        self->followed = NULL;
}

SIMD_FUNCTION static void follow_run(void *state, const warp *w, uint32_t first_pc, uint32_t end_pc,
                                     lanes active)
{
    in_flight *self = state;

    (void)active;
    for (uint32_t pc = first_pc; pc < end_pc && w->block == self->followed; pc++)
        follow(&self->found, &self->warps[w->index], &w->code[pc], self->roles[pc]);
}

static void follow_work(void *state, const async_work *work)
{
    in_flight *self = state;
    const cluster *c = work->warp->block->cluster;
    size_t bytes = 0;

    if (work->warp->block == self->followed)
        raise_to(&self->found.most_products, work->warp->product_count);
    for (size_t i = 0; self->followed != NULL && i < c->copy_count; i++)
        bytes += c->copies[i]->work.receiver == self->followed ? c->copies[i]->work.bytes : 0;
    if (bytes > self->found.most_bulk_bytes)
        self->found.most_bulk_bytes = bytes;
}

static void end_launch(void *state, const launch *l)
{
    const sim_profile *into = l->device->settings.profile;

    if (l->team->error == SIM_SUCCESS)
        into->launches[into->launch_count - 1].in_flight = ((in_flight *)state)->found;
}

const observer in_flight_observer = {
    .state_bytes = sizeof(in_flight),
    .launch_ends = end_launch,
    .cluster_starts = start_cluster,
    .cluster_ends = end_cluster,
    .async_work_starts = follow_work,
    .instructions_ran = follow_run,
};
