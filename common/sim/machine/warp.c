#include "sim/machine/warp.h"

#include "host/memory.h"
#include "sim/machine/addresses.h"
#include "sim/machine/barrier.h"
#include "sim/machine/bulk_copy.h"
#include "sim/machine/call.h"
#include "sim/machine/events.h"
#include "sim/machine/report.h"
#include "sim/machine/sample.h"
#include "sim/machine/special_registers.h"

#include <stdlib.h>

/** A polling loop yields after this many iterations: few if nothing is being written, else many. */
enum { IDLE_POLLS_BEFORE_YIELD = 4, POLLS_BEFORE_YIELD = 1024 };

warp_register *storage_allocate(size_t count)
{
    // Aligned to a page, so that no SIMD access straddles two cache lines.
    return memset(allocate_pages(count * sizeof(warp_register)), 0, count * sizeof(warp_register));
}

void warp_create(warp *w, block *b, unsigned index)
{
    const program *p = b->launch->config.program;

    *w = (warp){.block = b, .code = p->code, .index = index};
    w->slot = b->slot * b->launch->warps_per_block + index;
    // Warps in lockstep take turns at every instruction, so they can have no registers in common.
    const bool has_own = b->launch->device->settings.runs_in_lockstep;
    w->storage = storage_allocate(p->warp_place_count + (has_own ? p->common_place_count : 0));
    warp_register *common = has_own ? w->storage + p->warp_place_count : b->launch->common_storage;
    w->registers = arena_allocate(&b->launch->memory, p->register_count, sizeof *w->registers);
    for (uint32_t r = 0; r < p->register_count; r++)
        w->registers[r] = (p->places[r].is_common ? common : w->storage)[p->places[r].index];
    w->stacks = arena_allocate(&b->launch->memory, WARP_SIZE, b->launch->stack_bytes);
    for (size_t i = 0; i < p->preset_count; i++) {
        const preset_register *preset = &p->presets[i];

        fill_register(w->registers[preset->reg], preset->value);
        if (preset->special != NOT_SPECIAL)
            special_register_fill(w, preset->special, w->registers[preset->reg]);
    }
}

void warp_destroy(warp *w)
{
    call_forget(w, ALL_LANES);
    free(w->storage);
    free(w->copies);
    free(w->products);
}

void warp_start(warp *w)
{
    const launch_config *config = &w->block->launch->config;

    w->live = w->existing =
        (lanes)low_bits((unsigned)volume(config->block_size) - w->index * WARP_SIZE);
    w->divergence_count = 0;
    w->copy_count = w->product_count = 0;
    w->register_limit = 0;
    w->is_traced = false;
    w->awaited_mbarrier = NULL;
    w->may_leave = 0;
    FOR_ALL_LANES (lane) {
        w->pc[lane] = 0;
        w->registers[FRAME_REGISTER][lane] = LOCAL_WINDOW;
        w->registers[STACK_TOP_REGISTER][lane] = config->program->routines[0].frame_bytes;
        w->registers[CARD_STACK_REGISTER][lane] = config->program->routines[0].card_frame_bytes;
    }
    for (size_t i = 0; i < config->program->preset_count; i++) {
        const preset_register *preset = &config->program->presets[i];

        if (preset->special != NOT_SPECIAL && special_register_follows_block(preset->special))
            special_register_fill(w, preset->special, w->registers[preset->reg]);
    }
}

static uint32_t lowest_pc(const warp *w, lanes set)
{
    uint32_t lowest = NO_PC;

    if (set == 0)
        return NO_PC;
    FOR_ALL_LANES (lane) {
        const uint32_t pc = w->pc[lane] | ((set >> lane & 1) - 1);

        lowest = pc < lowest ? pc : lowest;
    }
    return lowest;
}

static lanes passing_predicate(const warp *w, const instruction *in)
{
    uint64_t set = 0;

    FOR_ALL_LANES (lane)
        set |= (w->registers[in->predicate][lane] & 1) << (uint64_t)lane;
    return (lanes)(in->predicate_is_negated ? ~set : set);
}

static void add_divergence(warp *w, uint32_t pc, lanes members)
{
    for (int i = 0; i < w->divergence_count; i++)
        if (w->divergences[i].pc == pc && (members & ~w->divergences[i].members) == 0)
            return;
    if (pc != NO_PC && w->divergence_count < MAX_DIVERGENCES)
        w->divergences[w->divergence_count++] = (divergence){pc, members};
}

/** Whether all lanes due at `pc` have `arrived`. Drops the divergences that are complete. */
static bool reconverge(warp *w, uint32_t pc, lanes arrived)
{
    for (int i = w->divergence_count; i-- > 0;) {
        const divergence d = w->divergences[i];

        if (d.pc != pc || (d.members & arrived) == 0)
            continue;
        if ((d.members & w->live & ~arrived) != 0)
            return false;
        w->divergences[i] = w->divergences[--w->divergence_count];
    }
    return true;
}

/**
 * Frees the lanes at reconvergence points, for when no other lane can run. Reconverging only
 * improves the grouping, and must not hold lanes that others are waiting for.
 */
static void give_up_reconverging(warp *w)
{
    for (int i = w->divergence_count; i-- > 0;)
        if (w->divergences[i].members & w->at_reconvergence & lanes_at(w, w->divergences[i].pc))
            w->divergences[i] = w->divergences[--w->divergence_count];
    w->at_reconvergence = 0;
}

static void end_lanes(warp *w, lanes ending)
{
    if (w->block->cluster->copy_count > 0 && w->block->live_threads == lane_count(ending))
        bulk_copies_end_block(w->block);
    call_forget(w, ending);
    w->live &= ~ending;
    w->block->live_threads -= lane_count(ending);
    w->block->cluster->live_threads -= lane_count(ending);
    w->block->cluster->threads_arrived -= lane_count(ending & w->has_arrived);
    w->has_arrived &= ~ending;
    w->at_reconvergence = 0; // Lanes there may have been waiting for the ending ones.
    collectives_release(w);
}

static _Noreturn void report_endless_loop(const warp *w, const instruction *in, lanes looping)
{
    const launch *l = w->block->launch;

    l->device->reports.tally.endless_loops++;
    fault(w, in, first_lane(looping), SIM_LAUNCH_TIMEOUT,
          "endless loop: no block has ended in %lu steps.\n%s", l->device->settings.step_limit,
          w->has_polled
              ? "This loop waits for a write that no running thread makes. A block may not wait "
                "for one that the card has no room to start."
              : "Check that this loop's condition can become false. If it is only long, give "
                "its work to more blocks, or raise the --limit of './course sim'.");
}

/** Called at each jump backwards. True if the lanes should let others run. */
static bool finish_iteration(warp *w, const instruction *in, lanes looping)
{
    launch *l = w->block->launch;
    const unsigned weight =
        l->writes == w->writes_seen ? POLLS_BEFORE_YIELD / IDLE_POLLS_BEFORE_YIELD : 1;

    if (l->sample != NULL)
        sample_check_steps(l);
    else if (l->steps > l->deadline)
        report_endless_loop(w, in, looping);
    w->polls = w->has_polled ? w->polls + weight : 0;
    w->has_polled = false;
    w->writes_seen = l->writes;
    if (w->polls < POLLS_BEFORE_YIELD)
        return false;
    w->polls = 0;
    w->waiting_loop = in;
    return true;
}

/** Carries out an instruction that moves lanes. All of `active` stand at `pc` when it starts. */
static void steer(warp *w, const instruction *in, uint32_t pc, lanes active, lanes enabled)
{
    move_lanes(w, active & ~enabled, pc + 1);
    switch (in->flow) {
    case FLOW_BRANCH:
        add_divergence(w, in->reconvergence_pc, active);
        move_lanes(w, enabled, in->target);
        break;
    case FLOW_CALL:
        add_divergence(w, in->reconvergence_pc, active);
        call_enter(w, in, enabled);
        break;
    case FLOW_RETURN: end_lanes(w, call_return(w, enabled)); break;
    case FLOW_BARRIER: barrier_wait(w, in, enabled); break;
    case FLOW_CLUSTER_WAIT: cluster_barrier_wait(w, enabled); break;
    case FLOW_WARPGROUP: w->at_warpgroup |= enabled; break;
    case FLOW_COLLECTIVE:
        w->at_collective |= enabled;
        collectives_release(w);
        break;
    default: end_lanes(w, enabled);
    }
}

/** Whether all 32 lanes are at this collective with a full mask, so that none need wait. */
static bool is_whole_collective(const warp *w, const instruction *in, lanes enabled)
{
    uint64_t named = ALL_LANES;

    if (in->flow != FLOW_COLLECTIVE || enabled != ALL_LANES)
        return false;
    FOR_ALL_LANES (lane)
        named &= w->registers[in->mask][lane];
    return named == ALL_LANES;
}

static void announce_run(const warp *w, uint32_t first_pc, uint32_t end_pc, lanes active)
{
    w->block->launch->steps += end_pc - first_pc;
    ANNOUNCE(w->block->launch, instructions_ran, w, first_pc, end_pc, active);
}

/** Runs the `active` lanes from `pc` until they diverge, wait, or reach `others_pc`. */
static void run_together(warp *w, uint32_t pc, lanes active, uint32_t others_pc)
{
    const launch *l = w->block->launch;
    const bool is_single_stepped = l->is_single_stepped;
    uint32_t run_start = pc; // Straight runs of instructions are announced in one piece.

    for (bool has_moved = false; pc < others_pc; has_moved = true) {
        const instruction *in = &w->code[pc];

        if (in->is_reconvergence_point && w->divergence_count > 0) {
            if (has_moved && w->at_reconvergence != 0)
                break; // Come back together with whoever waits here.
            if (!reconverge(w, pc, active)) {
                w->at_reconvergence |= active;
                break;
            }
        }

        const lanes enabled =
            in->predicate == ZERO_REGISTER ? active : active & passing_predicate(w, in);
        if (is_single_stepped)
            ANNOUNCE(l, warp_steps, w, in, active, enabled);
        if (w->is_traced)
            ANNOUNCE(l, instruction_starts, w, in, active, enabled);
        if (enabled != active)
            ANNOUNCE(l, predicate_filters, w, in, active, enabled);
        if (in->flow == FLOW_NEXT || enabled == 0) {
            if (enabled != 0)
                in->execute(w, in, enabled);
            pc++;
            continue;
        }
        if (is_whole_collective(w, in, enabled)) {
            move_lanes(w, active, pc++);
            ANNOUNCE(l, lanes_meet, w, ALL_LANES, ALL_LANES);
            in->execute(w, in, ALL_LANES);
            continue;
        }

        announce_run(w, run_start, pc + 1, active);

        const bool yields =
            in->flow == FLOW_BRANCH && in->target <= pc && finish_iteration(w, in, enabled);
        if (in->flow == FLOW_BRANCH && enabled == active && !yields) {
            run_start = pc = in->target;
            if (l->steps < l->pause_at)
                continue;
            move_lanes(w, active, pc);
            return;
        }
        if (yields)
            w->yielded |= enabled;
        move_lanes(w, active, pc);
        steer(w, in, pc, active, enabled);
        return;
    }
    announce_run(w, run_start, pc, active);
    move_lanes(w, active, pc);
}

static lanes ready_lanes(const warp *w)
{
    return w->live & ~(w->at_reconvergence | w->at_barrier | w->at_collective |
                       w->at_cluster_barrier | w->at_warpgroup | w->yielded);
}

/**
 * Whether some lanes wait for an `mbarrier` that other warps may yet complete. The rest then stay
 * at their reconvergence point, since a matrix instruction after it needs the whole warp.
 */
static bool expects_waiters_back(const warp *w)
{
    return w->yielded != 0 && w->awaited_mbarrier != NULL && !w->block->cluster->has_stalled;
}

SIMD_FUNCTION bool warp_run(warp *w)
{
    const launch *l = w->block->launch;

    if (!w->is_paused)
        w->yielded = 0;
    while (!(w->is_paused = l->steps >= l->pause_at)) {
        const lanes ready = ready_lanes(w);

        if (ready == 0 && (w->at_reconvergence == 0 || expects_waiters_back(w)))
            return true;
        if (ready == 0) {
            give_up_reconverging(w);
            continue;
        }

        // Mostly the lanes all stand together, and there is no lowest to look for.
        uint32_t pc = w->pc[first_lane(ready)];
        lanes there = lanes_at(w, pc);
        if ((ready & ~there) != 0)
            there = lanes_at(w, pc = lowest_pc(w, ready));

        const lanes active = there & (ready | w->at_reconvergence);
        w->at_reconvergence &= ~active;
        run_together(w, pc, active, lowest_pc(w, ready & ~active));
    }
    return false;
}

void warps_run_in_lockstep(block *b)
{
    launch *l = b->launch;
    const uint64_t pause_at = l->pause_at;
    warp *const end = b->warps + l->warps_per_block;

    l->pause_at = 0; // So that run_together() returns after a jump backwards too.
    for (warp *w = b->warps; w < end; w++)
        w->yielded = 0;
    for (uint32_t pc = 0; pc != NO_PC;) {
        pc = NO_PC;
        for (warp *w = b->warps; w < end; w++) {
            if (ready_lanes(w) == 0 && !expects_waiters_back(w))
                give_up_reconverging(w);

            const uint32_t own = lowest_pc(w, ready_lanes(w));
            pc = own < pc ? own : pc;
        }
        for (warp *w = b->warps; w < end && pc != NO_PC; w++) {
            const lanes active = lanes_at(w, pc) & (ready_lanes(w) | w->at_reconvergence);

            if ((active & ready_lanes(w)) == 0)
                continue;
            w->at_reconvergence &= ~active;
            run_together(w, pc, active, pc + 1);
        }
    }
    l->pause_at = pause_at;
}
