#include "sim/counters/tally.h"

#include "host/memory.h"
#include "sim/machine/addresses.h"

#include <stdlib.h>

tally *tally_start(const program *p)
{
    tally *t = allocate(1, sizeof *t);

    t->program = p;
    t->waste = allocate(p->code_length, sizeof(waste *));
    return t;
}

counts *tally_interval(const warp *w)
{
    tally *t = w->block->grid->tally;

    if (t == NULL)
        return NULL;

    counts **interval = &t->intervals[w->block->interval < MOST_INTERVALS ? w->block->interval
                                                                          : MOST_INTERVALS - 1];
    if (*interval == NULL)
        *interval = allocate(t->program->code_length, sizeof **interval);
    return *interval;
}

void tally_add(const warp *w, const instruction *in, counter which, uint64_t amount)
{
    counts *by_pc = tally_interval(w);

    if (by_pc != NULL)
        by_pc[in - w->code].of[which] += amount;
}

static void count_request(const warp_access *a, const request *r)
{
    const size_t pc = a->in - a->warp->code;
    const request_cost cost = cost_of(r);
    uint64_t *of = tally_interval(a->warp)[pc].of;
    waste **kept = &a->warp->block->grid->tally->waste[pc];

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
        *kept = allocate(1, sizeof **kept);
    if (is_worse_example(cost, (*kept)->cost)) {
        (*kept)->example = *r;
        (*kept)->cost = cost;
    }
    (*kept)->excess += cost.spent - cost.needed;
    (*kept)->spent += cost.spent;
}

/** As on a card, an access to another block's shared memory is no wavefront of this block's. */
static lanes in_own_block(const warp_access *a, lanes in_shared)
{
    const block *b = a->warp->block;
    lanes own = in_shared;

    FOR_LANES (lane, b->grid->blocks_per_cluster > 1 ? in_shared : 0) {
        const uint32_t owner = (uint32_t)a->addresses[lane] >> SHARED_RANK_SHIFT;

        if (owner != 0 && &b->cluster->blocks[owner - 1] != b)
            own &= ~(1U << lane);
    }
    return own;
}

void tally_access(const warp_access *a, lanes in_global, lanes in_shared)
{
    const unsigned bytes = a->in->merged.bytes > 0 ? a->in->merged.bytes : a->bytes;
    request r;

    if (a->kind == UPDATES) {
        tally_add(a->warp, a->in, ATOMICS, lane_count(a->active));
        return;
    }
    if (a->in->merged.is_absorbed)
        return;
    FOR_ALL_LANES (lane)
        r.addresses[lane] = a->addresses[lane] & -(uint64_t)bytes;
    r.bytes = bytes;
    r.is_load = a->kind == READS;
    for (int is_shared = 0; is_shared < 2; is_shared++) {
        r.is_shared = is_shared;
        r.active = is_shared ? in_own_block(a, in_shared) : in_global;
        if (r.active != 0)
            count_request(a, &r);
    }
}

void tally_finish(tally *t, const launch *l, profile *into)
{
    const program *p = t->program;

    if (into != NULL)
        profile_add_launch(into, l);
    for (unsigned interval = 0; interval < MOST_INTERVALS; interval++) {
        for (size_t pc = 0; into != NULL && t->intervals[interval] != NULL && pc < p->code_length;
             pc++)
            if (t->intervals[interval][pc].of[LANE_SLOTS] > 0)
                profile_add_counts(into, &p->code[pc], interval, &t->intervals[interval][pc]);
        free(t->intervals[interval]);
    }
    for (size_t pc = 0; pc < p->code_length; pc++) {
        if (into != NULL && t->waste[pc] != NULL)
            profile_add_waste(into, p->code[pc].where, t->waste[pc]);
        free(t->waste[pc]);
    }
    free(t->waste);
    free(t);
}
