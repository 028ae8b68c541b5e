#include "sim/machine/barrier.h"

#include "sim/machine/report.h"

static void check_for_deadlock(block *b)
{
    warp *stuck = NULL;

    for (unsigned i = 0; i < b->grid->warps_per_block; i++) {
        if (b->warps[i].yielded != 0)
            return;
        if (b->warps[i].at_collective != 0)
            stuck = &b->warps[i];
    }
    if (stuck != NULL) {
        const int lane = first_lane(stuck->at_collective);

        fault(stuck, instruction_at(stuck, lane), lane, cudaErrorLaunchFailure,
              "this waits for lanes of its mask that never come.");
    }
}

bool barrier_release(block *b)
{
    unsigned yes = 0;

    if (b->threads_at_barrier == 0 || b->threads_at_barrier < b->live_threads) {
        check_for_deadlock(b);
        return false;
    }
    for (warp *w = b->warps; w < b->warps + b->grid->warps_per_block; w++) {
        FOR_LANES (lane, w->at_barrier) {
            const instruction *in = instruction_at(w, lane);

            yes += w->rows[in->c][lane] != (in->flags & BARRIER_NEGATES);
        }
    }

    const uint64_t outcomes[] = {
        [BARRIER_COUNT] = yes, [BARRIER_AND] = yes == b->live_threads, [BARRIER_OR] = yes > 0};
    for (warp *w = b->warps; w < b->warps + b->grid->warps_per_block; w++) {
        FOR_LANES (lane, w->at_barrier) {
            const instruction *in = instruction_at(w, lane);

            if (in->mode != BARRIER_PLAIN)
                w->rows[in->d][lane] = outcomes[in->mode];
            w->pc[lane]++;
        }
        w->at_barrier = 0;
    }
    b->threads_at_barrier = 0;
    return true;
}

static lanes mask_of(const warp *w, unsigned lane)
{
    return (lanes)w->rows[instruction_at(w, lane)->mask][lane];
}

void collectives_release(warp *w)
{
    for (lanes unseen = w->at_collective; unseen != 0;) {
        const int leader = first_lane(unseen);
        const instruction *in = instruction_at(w, leader);
        const lanes mask = mask_of(w, leader);
        lanes group = 0;

        FOR_LANES (lane, unseen) {
            const instruction *own = instruction_at(w, lane);

            if (mask_of(w, lane) == mask && own->execute == in->execute && own->mode == in->mode)
                group |= 1U << lane;
        }
        unseen &= ~group;
        if ((mask & w->live & ~group) != 0)
            continue;

        in->execute(w, in, group);
        w->at_collective &= ~group;
        FOR_LANES (lane, group)
            w->pc[lane]++;
    }
}
