#include "sim/machine/barrier.h"

#include "sim/machine/events.h"
#include "sim/machine/report.h"
#include "sim/machine/rules.h"

static void step_on(warp *w, lanes set)
{
    FOR_ALL_LANES (lane)
        w->pc[lane] += set >> lane & 1;
}

static unsigned barrier_number(const warp *w, const instruction *in, lanes these)
{
    return (uint32_t)w->registers[in->a][first_lane(these)];
}

/** A barrier without a count is for all warps of the block. */
static unsigned group_size(const warp *w, const instruction *in, lanes these)
{
    if (!(in->flags & BARRIER_IS_FOR_GROUP))
        return w->block->launch->warps_per_block * WARP_SIZE;
    return (uint32_t)w->registers[in->b][first_lane(these)];
}

static void check_operands(const warp *w, const instruction *in, lanes active)
{
    const unsigned number = barrier_number(w, in, active), size = group_size(w, in, active);

    if (number >= NAMED_BARRIERS)
        fault(w, in, first_lane(active), SIM_LAUNCH_FAILURE,
              "this uses barrier %u, but a block has only the barriers 0 to %d.", number,
              NAMED_BARRIERS - 1);
    if (!(in->flags & BARRIER_IS_FOR_GROUP))
        return;
    if (size == 0 || size % WARP_SIZE != 0)
        fault(w, in, first_lane(active), SIM_LAUNCH_FAILURE,
              "this barrier is for %u threads.\nA barrier counts whole warps, so give it 32 times "
              "the number of warps that take part.",
              size);
    FOR_LANES (lane, active)
        if (barrier_number(w, in, 1U << lane) != number || group_size(w, in, 1U << lane) != size)
            fault(w, in, lane, SIM_LAUNCH_FAILURE,
                  "this lane gives the barrier another number or count than lane %d does.\nA warp "
                  "arrives as a whole, so all its lanes must give the same.",
                  first_lane(active));
}

void barrier_wait(warp *w, const instruction *in, lanes active)
{
    check_operands(w, in, active);
    w->at_barrier |= active;
    w->block->has_numbered_barriers |= in->a != ZERO_REGISTER;
    if (in->flags & BARRIER_IS_FOR_GROUP)
        w->block->has_group_barriers = true;
    else
        w->block->threads_at_barrier += lane_count(active);
}

/** `__syncthreads_count` and its like, for the threads of `count` warps. */
static void combine_predicates(warp *const *warps, unsigned count)
{
    unsigned yes = 0, all = 0;

    for (unsigned i = 0; i < count; i++) {
        all += lane_count(warps[i]->at_barrier);
        FOR_LANES (lane, warps[i]->at_barrier) {
            const instruction *in = instruction_at(warps[i], lane);

            yes += warps[i]->registers[in->c][lane] != ((in->flags & BARRIER_NEGATES) != 0);
        }
    }

    const uint64_t outcomes[] = {[BARRIER_COUNT] = yes,
                                 [BARRIER_AND] = yes == all,
                                 [BARRIER_OR] = yes > 0,
                                 [BARRIER_PLAIN] = 0};
    for (unsigned i = 0; i < count; i++) {
        FOR_LANES (lane, warps[i]->at_barrier) {
            const instruction *in = instruction_at(warps[i], lane);

            warps[i]->registers[in->d][lane] = outcomes[in->mode];
        }
    }
}

static void combine_in_block(block *b)
{
    warp *all[MAX_BLOCK_THREADS / WARP_SIZE];

    for (unsigned i = 0; i < b->launch->warps_per_block; i++)
        all[i] = &b->warps[i];
    combine_predicates(all, b->launch->warps_per_block);
}

/** Faults unless all threads wait at a barrier of the same number as the first lane of `leader`. */
static void require_one_number(const warp *leader, const instruction *in)
{
    const block *b = leader->block;
    const unsigned number = barrier_number(leader, in, leader->at_barrier);

    for (const warp *w = leader; w < b->warps + b->launch->warps_per_block; w++) {
        FOR_LANES (lane, w->at_barrier) {
            const instruction *other = instruction_at(w, lane);

            if (barrier_number(w, other, 1U << lane) != number)
                fault(leader, in, first_lane(leader->at_barrier), SIM_LAUNCH_FAILURE,
                      "deadlock: this waits for the whole block at barrier %u, and %s at barrier "
                      "%u, at %s.\nUse one number in all threads. Or, for a barrier of only some "
                      "warps, give their count of threads after the number.",
                      number,
                      thread_text(&b->launch->config, b->number, w->index * WARP_SIZE + lane),
                      barrier_number(w, other, 1U << lane),
                      mention(device_of(w), other->source->where));
        }
    }
}

SIMD_FUNCTION bool barrier_release(block *b)
{
    const warp *leader = b->warps;

    if (b->threads_at_barrier == 0 || b->threads_at_barrier < b->live_threads)
        return false;
    while (leader->at_barrier == 0)
        leader++;

    const instruction *in = instruction_at(leader, first_lane(leader->at_barrier));
    if (b->threads_gone_on[barrier_number(leader, in, leader->at_barrier)] > 0)
        return false; // Some warps have only arrived, so the barrier is released as a group's.
    if (b->has_numbered_barriers)
        require_one_number(leader, in);
    ANNOUNCE(b->launch, block_meets, leader);
    if (in->mode != BARRIER_PLAIN)
        combine_in_block(b);
    for (warp *w = b->warps; w < b->warps + b->launch->warps_per_block; w++) {
        step_on(w, w->at_barrier);
        w->at_barrier = 0;
    }
    b->threads_at_barrier = 0;
    b->interval++;
    return true;
}

/** Faults unless the warp's count of threads is `size`, which another warp has given. */
static void require_size(const warp *w, const instruction *in, lanes these, unsigned size)
{
    if (group_size(w, in, these) != size)
        fault(w, in, first_lane(these), SIM_LAUNCH_FAILURE,
              "this gives barrier %u a count of %u threads, while another warp has given it %u.\n"
              "All warps must give the same count: that of the threads that arrive and those that "
              "wait, together. __syncthreads() is barrier 0, with a count of the whole block.",
              barrier_number(w, in, these), group_size(w, in, these), size);
}

void group_barrier_arrive(warp *w, const instruction *in, lanes active)
{
    const unsigned number = barrier_number(w, in, active);

    check_operands(w, in, active);
    if (w->block->threads_gone_on[number] > 0)
        require_size(w, in, active, w->block->group_sizes[number]);
    w->block->has_group_barriers = true;
    w->block->group_sizes[number] = group_size(w, in, active);
    ANNOUNCE(w->block->launch, group_gathers, w, in, number, active);
    w->block->threads_gone_on[number] += active >> first_lane(w->live) & 1 ? WARP_SIZE : 0;
    w->block->launch->writes++;
}

/** The number of the barrier at which the whole warp waits, or -1. */
static int group_of(const warp *w)
{
    if (w->live == 0 || w->at_barrier != w->live)
        return -1;
    return (int)barrier_number(w, instruction_at(w, first_lane(w->live)), w->live);
}

/** Releases the group of which `leader` is the first to wait, if it is complete. */
static bool release_group(block *b, warp *leader)
{
    const int number = group_of(leader), lane = first_lane(leader->live);
    const instruction *in = instruction_at(leader, lane);
    const unsigned wanted = group_size(leader, in, leader->live);
    warp *members[MAX_BLOCK_THREADS / WARP_SIZE] = {leader};
    unsigned count = 1;

    if (b->threads_gone_on[number] > 0)
        require_size(leader, in, leader->live, b->group_sizes[number]);
    for (warp *w = leader + 1; w < b->warps + b->launch->warps_per_block; w++) {
        if (group_of(w) == number && count * WARP_SIZE + b->threads_gone_on[number] < wanted) {
            require_size(w, instruction_at(w, first_lane(w->live)), w->live, wanted);
            members[count++] = w;
        }
    }
    if (count * WARP_SIZE + b->threads_gone_on[number] < wanted)
        return false;

    b->threads_gone_on[number] -= wanted > count * WARP_SIZE ? wanted - count * WARP_SIZE : 0;
    for (unsigned i = 0; i < count; i++)
        ANNOUNCE(b->launch, group_gathers, members[i],
                 instruction_at(members[i], first_lane(members[i]->live)), number,
                 members[i]->live);
    ANNOUNCE(b->launch, group_meets, (const warp *const *)members, count, number);
    if (in->mode != BARRIER_PLAIN)
        combine_predicates(members, count);
    for (unsigned i = 0; i < count; i++) {
        FOR_LANES (waiter, members[i]->at_barrier)
            b->threads_at_barrier -=
                !(instruction_at(members[i], waiter)->flags & BARRIER_IS_FOR_GROUP);
        step_on(members[i], members[i]->at_barrier);
        members[i]->at_barrier = 0;
    }
    return true;
}

bool group_barriers_release(block *b)
{
    bool has_released = false;

    for (warp *w = b->warps; w < b->warps + b->launch->warps_per_block; w++)
        has_released |= group_of(w) >= 0 && release_group(b, w);
    return has_released;
}

void cluster_barrier_arrive(warp *w, const instruction *in, lanes active)
{
    cluster *c = w->block->cluster;

    if ((active & w->has_arrived) != 0)
        report_broken_rule(w, in, first_lane(active & w->has_arrived),
                           "this thread arrives at the cluster's barrier a second time.\nPut a "
                           "wait for the barrier between the two arrivals.");
    ANNOUNCE(w->block->launch, warp_arrives, w, in, active);
    c->threads_arrived += lane_count(active & ~w->has_arrived);
    w->has_arrived |= active;
}

void cluster_barrier_wait(warp *w, lanes active)
{
    const lanes unannounced = active & ~(w->has_arrived | w->may_leave);

    if (unannounced != 0)
        fault(w, instruction_at(w, first_lane(unannounced)), first_lane(unannounced),
              SIM_LAUNCH_FAILURE,
              "deadlock: this thread waits at the cluster's barrier, but has not arrived there.\n"
              "Put an arrival before each wait, or use cluster.sync(), which does both.");
    w->may_leave &= ~active;
    w->at_cluster_barrier |= active & w->has_arrived;
    step_on(w, active & ~w->has_arrived);
    if ((active & ~w->has_arrived) != 0)
        ANNOUNCE(w->block->launch, warp_leaves, w);
}

bool cluster_barrier_release(cluster *c)
{
    const launch *l = c->blocks->launch;

    if (c->threads_arrived == 0 || c->threads_arrived < c->live_threads)
        return false;
    ANNOUNCE(l, cluster_meets, c);
    for (block *b = c->blocks; b < c->blocks + l->blocks_per_cluster; b++) {
        for (warp *w = b->warps; w < b->warps + l->warps_per_block; w++) {
            const lanes waiting = w->at_cluster_barrier;

            w->may_leave = w->has_arrived;
            w->has_arrived = w->at_cluster_barrier = 0;
            if (waiting != 0)
                cluster_barrier_wait(w, waiting);
        }
        b->interval++;
    }
    c->threads_arrived = 0;
    return true;
}

static lanes mask_of(const warp *w, unsigned lane)
{
    return (lanes)w->registers[instruction_at(w, lane)->mask][lane];
}

void collectives_release(warp *w)
{
    for (lanes unseen = w->at_collective; unseen != 0;) {
        const int leader = first_lane(unseen);
        const instruction *in = instruction_at(w, leader);
        const lanes mask = mask_of(w, leader);
        lanes group = 0;

        FOR_LANES (lane, unseen) {
            const instruction *at_lane = instruction_at(w, lane);

            if (mask_of(w, lane) == mask && at_lane->execute == in->execute &&
                at_lane->mode == in->mode)
                group |= 1U << lane;
        }
        unseen &= ~group;
        if ((mask & w->live & ~group) != 0)
            continue;

        ANNOUNCE(w->block->launch, lanes_meet, w, group, mask);
        in->execute(w, in, group);
        w->at_collective &= ~group;
        step_on(w, group);
    }
}
