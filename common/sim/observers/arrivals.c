/**
 * @file
 * Finds barriers and collectives that not all of their threads reach.
 *
 * Hardware counts a thread that has ended as arrived, so returning early is legal. To go *round* a
 * barrier is not. A thread has gone round if it has run a branch or an access beyond the barrier,
 * which the waiting threads have not reached yet. A thread that skips a barrier and then only ends
 * does just what a `return` does, and gets a note.
 */
#include "sim/machine/access.h"
#include "sim/machine/barrier.h"
#include "sim/machine/report.h"
#include "sim/observers/observers.h"
#include "sim/ops/dataflow.h"

#include <stdlib.h>

static const char barrier_cure[] =
    "Every thread of a block must reach the same __syncthreads(). Move it "
    "out of any if or loop whose condition differs between threads.";

static const char collective_cure[] =
    "Move the call out of the branch, or get the mask from __ballot_sync before the branch.";

static const char *thread_of(const warp *w, unsigned lane)
{
    return thread_text(&w->block->launch->config, w->block->number, w->index * WARP_SIZE + lane);
}

/** The lanes of a warp that have been at a branch or an access, in one of its block's intervals. */
typedef struct {
    uint64_t interval;
    lanes visitors;
} visit;

typedef struct {
    uint64_t interval; /**< Numbers the intervals of all blocks, so that old visits never match. */
    visit *visits;     /**< By warp, then by `pc`. */
} block_trail;

typedef struct {
    block_trail *trails; /**< By slot. */
    size_t trail_count;
    uint64_t intervals_begun;
    bool *is_branch_target; /**< By `pc`. */
    bool *is_missed; /**< By `pc`: whether a thread has ended without reaching that barrier. */
    bool has_split; /**< Two barriers were reported. Later ones in their branches need no report. */
} arrivals;

static visit *visit_at(arrivals *self, const warp *w, uint32_t pc)
{
    return &self->trails[w->block->slot]
                .visits[w->index * w->block->launch->config.program->code_length + pc];
}

static lanes visitors_of(arrivals *self, const warp *w, uint32_t pc)
{
    const visit *v = visit_at(self, w, pc);

    return v->interval == self->trails[w->block->slot].interval ? v->visitors : 0;
}

static void record_visit(arrivals *self, const warp *w, uint32_t pc, lanes active)
{
    *visit_at(self, w, pc) =
        (visit){self->trails[w->block->slot].interval, visitors_of(self, w, pc) | active};
}

static void note_branch(void *state, const warp *w, uint32_t first_pc, uint32_t end_pc,
                        lanes active)
{
    if (end_pc > first_pc && w->code[end_pc - 1].predicate != ZERO_REGISTER)
        record_visit(state, w, end_pc - 1, active);
}

SIMD_FUNCTION static void note_access(void *state, const warp_access *a)
{
    if (a->in->space != PARAMETER && a->work == NULL)
        record_visit(state, a->warp, (uint32_t)(a->in - a->warp->code), a->active);
}

static bool have_written_shared(arrivals *self, const warp *w, lanes these)
{
    for (uint32_t pc = 0; pc < w->block->launch->config.program->code_length; pc++)
        if (w->code[pc].space == SHARED && (w->code[pc].flags & IS_STORE) &&
            (visitors_of(self, w, pc) & these))
            return true;
    return false;
}

/**
 * Whether `store` may be two stores that the compiler has merged: the last before an early
 * `return`, and the kernel's last. The `strays` have then only returned. The sign is an address or
 * a value that is assigned in several places. But a value is also assigned twice if the source
 * reads it back from shared memory and the compiler keeps it in a register. So for `strays` that
 * have written shared memory, the value counts only if it may be a constant.
 */
static bool may_be_merged_store(arrivals *self, const warp *w, const instruction *store,
                                lanes strays)
{
    const program *p = w->block->launch->config.program;
    unsigned values = 0, addresses = 0;
    bool may_be_constant = false;

    if (!store->is_plain_access || !(store->flags & IS_STORE))
        return false;
    for (const instruction *in = p->code; in < p->code + p->code_length; in++) {
        values += instruction_writes(in, store->vector[0]);
        addresses += instruction_writes(in, store->a);
        may_be_constant |= instruction_writes(in, store->vector[0]) && is_move_of_literal(in);
    }
    return addresses > 1 ||
           (values > 1 && (may_be_constant || !have_written_shared(self, w, strays)));
}

/** The lanes of `w`, among `absent`, that have gone round where `lane` of `leader` waits. */
static lanes gone_round(arrivals *self, const warp *w, lanes absent, const warp *leader,
                        unsigned lane)
{
    const instruction *last_inner = instruction_at(leader, lane);

    // Code that only the barrier leads to shows nothing: a thread there has passed it in a loop.
    while (absent != 0 && last_inner->predicate == ZERO_REGISTER &&
           last_inner->post_dominator == last_inner - w->code + 1 &&
           !self->is_branch_target[last_inner->post_dominator])
        last_inner++;
    for (uint32_t pc = last_inner->post_dominator; absent != 0 && pc != NO_PC;
         pc = w->code[pc].post_dominator)
        if ((visitors_of(self, w, pc) & absent) != 0 &&
            !(visitors_of(self, leader, pc) >> lane & 1) &&
            !may_be_merged_store(self, w, &w->code[pc], absent))
            return visitors_of(self, w, pc) & absent;
    return 0;
}

SIMD_FUNCTION static void check_barrier(void *state, const warp *leader)
{
    arrivals *self = state;
    const block *b = leader->block;
    const warp *const end = b->warps + b->launch->warps_per_block;
    const int leading_lane = first_lane(leader->at_barrier);
    const uint32_t pc = leader->pc[leading_lane];
    const instruction *in = &leader->code[pc];

    for (const warp *w = b->warps; w < end; w++) {
        FOR_LANES (lane, w->at_barrier & ~lanes_at(w, pc)) {
            const instruction *other = instruction_at(w, lane);

            // A card takes any two barriers of one number for the same, so the run can go on.
            if (!(in->flags & other->flags & BARRIER_IS_ALIGNED) ||
                !hazard_is_new(device_of(w), in->source->where, other->source->where) ||
                self->has_split)
                continue;
            self->has_split = true;
            hazard(culprit_of(leader, in, leading_lane),
                   "not all threads reach this barrier: %s waits at another, at %s.\n%s",
                   thread_of(w, lane), mention(device_of(w), other->source->where), barrier_cure);
        }

        const lanes strays = gone_round(self, w, w->existing & ~w->live, leader, leading_lane);
        if (strays != 0)
            fault(leader, in, leading_lane, SIM_LAUNCH_FAILURE,
                  "not all threads reach this barrier: %s went round it, and carried on.\n%s",
                  thread_of(w, first_lane(strays)), barrier_cure);
    }
    self->is_missed[pc] |= b->live_threads < volume(b->launch->config.block_size);
    self->trails[b->slot].interval = ++self->intervals_begun;
}

static void start_launch(void *state, launch *l)
{
    arrivals *self = state;

    self->is_missed = arena_allocate(&l->memory, l->config.program->code_length, sizeof(bool));
    self->is_branch_target = dataflow_branch_targets(l->config.program);
}

static void free_state(void *state)
{
    free(((arrivals *)state)->is_branch_target);
}

/** The notes wait until the launch stops, since a report on a missed barrier makes them needless.
 */
static void note_missed_barriers(void *state, const launch *l)
{
    const arrivals *self = state;
    const program *p = l->config.program;

    for (size_t pc = 0; pc < p->code_length; pc++)
        if (self->is_missed[pc] && hazard_has_named(l->device, p->statements[pc].where))
            return;
    for (size_t pc = 0; pc < p->code_length; pc++)
        if (self->is_missed[pc])
            report_note(l->device, p->statements[pc].where,
                        "some threads end without reaching this barrier. A GPU goes on without "
                        "them, so this is right only if the others need nothing from them.");
}

static void check_collective(void *state, const warp *w, lanes group, lanes mask)
{
    const int leader = first_lane(group);
    const instruction *in = instruction_at(w, leader);

    if ((group & ~mask) != 0)
        fault(w, in, first_lane(group & ~mask), SIM_LAUNCH_FAILURE,
              "this lane runs a shuffle, vote or __syncwarp whose mask, 0x%08x, leaves it out.\n"
              "The mask must name exactly the lanes that make the call.",
              mask);

    const lanes strays = gone_round(state, w, mask & w->existing & ~group, w, leader);
    if (strays != 0)
        fault(w, in, leader, SIM_LAUNCH_FAILURE,
              "not all lanes of the mask 0x%08x reach this shuffle, vote or __syncwarp: lane %d "
              "went round it, and carried on.\n%s",
              mask, first_lane(strays), collective_cure);
}

/** A cluster that has stopped advancing is a fault, unless a thread polls or waits for its
 * warpgroup. */
static void check_for_deadlock(void *state, const cluster *c)
{
    (void)state;
    const launch *l = c->blocks->launch;
    const warp *stuck = NULL;

    for (const warp *w = c->warps; w < c->warps + l->warps_per_cluster; w++) {
        if (w->yielded != 0 || w->at_warpgroup != 0)
            return;
        if (w->at_collective != 0 || (w->at_cluster_barrier != 0 && stuck == NULL))
            stuck = w;
    }
    if (stuck == NULL)
        return;
    if (stuck->at_collective == 0) {
        const int lane = first_lane(stuck->at_cluster_barrier);

        fault(stuck, instruction_at(stuck, lane), lane, SIM_LAUNCH_FAILURE,
              "not all threads of the cluster reach this barrier: the others wait at a "
              "__syncthreads().");
    }

    const int lane = first_lane(stuck->at_collective);
    const instruction *in = instruction_at(stuck, lane);
    const lanes mask = (lanes)stuck->registers[in->mask][lane];
    const lanes elsewhere = mask & stuck->live & ~lanes_at(stuck, stuck->pc[lane]);
    if (elsewhere == 0)
        fault(stuck, in, lane, SIM_LAUNCH_FAILURE,
              "the lanes of the mask 0x%08x do not all pass that mask to this shuffle, vote or "
              "__syncwarp.",
              mask);
    fault(stuck, in, lane, SIM_LAUNCH_FAILURE,
          "not all lanes of the mask 0x%08x reach this shuffle, vote or __syncwarp: lane %d waits "
          "at %s.\n%s",
          mask, first_lane(elsewhere),
          mention(l->device, instruction_at(stuck, first_lane(elsewhere))->source->where),
          collective_cure);
}

static void start_cluster(void *state, const cluster *c)
{
    arrivals *self = state;
    launch *l = c->blocks->launch;

    while (self->trail_count < (c->slot + 1) * l->blocks_per_cluster)
        ARENA_APPEND(&l->memory, self->trails, self->trail_count)->visits = arena_allocate(
            &l->memory, l->warps_per_block * l->config.program->code_length, sizeof(visit));
    for (unsigned rank = 0; rank < l->blocks_per_cluster; rank++)
        self->trails[c->blocks[rank].slot].interval = ++self->intervals_begun;
}

const observer arrivals_observer = {
    .state_bytes = sizeof(arrivals),
    .free_state = free_state,
    .launch_starts = start_launch,
    .launch_stops = note_missed_barriers,
    .cluster_starts = start_cluster,
    .cluster_stalls = check_for_deadlock,
    .instructions_ran = note_branch,
    .memory_accessed = note_access,
    .lanes_meet = check_collective,
    .block_meets = check_barrier,
};
