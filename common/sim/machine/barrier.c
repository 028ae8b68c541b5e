#include "sim/machine/barrier.h"

#include "sim/machine/events.h"

static void step_on(warp *w, lanes set)
{
    FOR_ALL_LANES (lane)
        w->pc[lane] += set >> lane & 1;
}

/** `__syncthreads_count` and its like. */
static void combine_predicates(block *b)
{
    warp *const end = b->warps + b->launch->warps_per_block;
    unsigned yes = 0;

    for (const warp *w = b->warps; w < end; w++)
        FOR_LANES (lane, w->at_barrier)
            yes += w->registers[instruction_at(w, lane)->c][lane] !=
                   ((instruction_at(w, lane)->flags & BARRIER_NEGATES) != 0);

    const uint64_t outcomes[] = {[BARRIER_COUNT] = yes,
                                 [BARRIER_AND] = yes == b->live_threads,
                                 [BARRIER_OR] = yes > 0,
                                 [BARRIER_PLAIN] = 0};
    for (warp *w = b->warps; w < end; w++)
        FOR_LANES (lane, w->at_barrier)
            w->registers[instruction_at(w, lane)->d][lane] =
                outcomes[instruction_at(w, lane)->mode];
}

SIMD_FUNCTION bool barrier_release(block *b)
{
    const warp *leader = b->warps;

    if (b->threads_at_barrier == 0 || b->threads_at_barrier < b->live_threads)
        return false;
    while (leader->at_barrier == 0)
        leader++;

    const instruction *in = instruction_at(leader, first_lane(leader->at_barrier));
    ANNOUNCE(b->launch, block_meets, leader);
    if (in->mode != BARRIER_PLAIN)
        combine_predicates(b);
    for (warp *w = b->warps; w < b->warps + b->launch->warps_per_block; w++) {
        step_on(w, w->at_barrier);
        w->at_barrier = 0;
    }
    b->threads_at_barrier = 0;
    b->interval++;
    return true;
}

static unsigned barrier_number(const warp *w, const instruction *in, lanes these)
{
    return w->registers[in->a][first_lane(these)] % NAMED_BARRIERS;
}

void group_barrier_arrive(warp *w, const instruction *in, lanes active)
{
    const unsigned number = barrier_number(w, in, active);

    ANNOUNCE(w->block->launch, group_gathers, w, number, active);
    w->block->threads_gone_on[number] += active >> first_lane(w->live) & 1 ? WARP_SIZE : 0;
    w->block->launch->writes++;
}

/** The number of the group's barrier at which the whole warp waits, or -1. */
static int group_of(const warp *w)
{
    if (w->live == 0 || w->at_barrier != w->live)
        return -1;

    const instruction *in = instruction_at(w, first_lane(w->live));
    return in->flags & BARRIER_IS_FOR_GROUP ? (int)barrier_number(w, in, w->live) : -1;
}

/** Releases the group of which `leader` is the first to wait, if it is complete. */
static bool release_group(block *b, warp *leader)
{
    const int number = group_of(leader), lane = first_lane(leader->live);
    const instruction *in = instruction_at(leader, lane);
    const unsigned wanted = (uint32_t)leader->registers[in->b][lane];
    warp *members[MAX_BLOCK_THREADS / WARP_SIZE] = {leader};
    unsigned count = 1;

    for (warp *w = leader + 1; w < b->warps + b->launch->warps_per_block; w++)
        if (group_of(w) == number && count * WARP_SIZE + b->threads_gone_on[number] < wanted)
            members[count++] = w;
    if (count * WARP_SIZE + b->threads_gone_on[number] < wanted)
        return false;

    b->threads_gone_on[number] -= wanted > count * WARP_SIZE ? wanted - count * WARP_SIZE : 0;
    for (unsigned i = 0; i < count; i++)
        ANNOUNCE(b->launch, group_gathers, members[i], number, members[i]->live);
    ANNOUNCE(b->launch, group_meets, (const warp *const *)members, count, number);
    for (unsigned i = 0; i < count; i++) {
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

    ANNOUNCE(w->block->launch, warp_arrives, w, in, active);
    c->threads_arrived += lane_count(active & ~w->has_arrived);
    w->has_arrived |= active;
}

void cluster_barrier_wait(warp *w, lanes active)
{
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
