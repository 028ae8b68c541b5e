#include "sim/estimate/model.h"

#include "host/memory.h"
#include "sim/estimate/caches.h"
#include "sim/estimate/latency.h"
#include "sim/machine/async_work.h"
#include "sim/machine/sample.h"
#include "sim/observers/counters/counters.h"
#include "sim/observers/counters/merge.h"

#include <math.h>
#include <stdlib.h>

/** The share of the less busy parts' time that is not hidden, and adds to a block's latency. */
static const double unhidden_share = 0.25;

/** An SM sets up one warp of a new block after another. */
enum { WARP_START_CYCLES = 8 };

/** How much slower `wgmma` runs because the card lowers its clock to stay within its power. */
static double throttling(const workload *w)
{
    const double busy_sms = fmin(w->blocks, w->launch->device->card.sm_count);
    const double flop_per_cycle = 2.0 * WGMMA_BITS_PER_CYCLE / 16;

    return fmax(1, busy_sms * flop_per_cycle * w->rates->cycles_per_ns /
                       (1e3 * w->rates->wgmma_tflop_per_s));
}

static void add_instructions(const workload *w)
{
    const program *p = w->launch->config.program;
    const counts *counted = counters_by_instruction(w->launch);
    const merging *merged = merge_shared_accesses(w->launch->device, p);

    for (size_t pc = 0; pc < p->code_length; pc++) {
        const merging *m = &merged[pc];
        // Accesses that the compiler merges are one instruction between them.
        const double share = m->period > 0 ? (double)m->width_count / m->period : 1;
        demand *d = &w->by_pc[pc];

        d->cost = instruction_cost_of(p, &p->code[pc]);
        d->cost.instructions *= share;
        d->cost.pipe_cycles *= p->code[pc].is_async ? throttling(w) : 1;
        d->runs = (double)counted[pc].of[LANE_SLOTS] / WARP_SIZE / w->sampled_blocks;
        d->spends[BY_ISSUE] = d->runs * d->cost.instructions / SCHEDULERS;
        d->spends[d->cost.pipe] += d->runs * d->cost.pipe_cycles;
        d->spends[BY_L1] += (double)counted[pc].of[SHARED_WAVEFRONTS] / w->sampled_blocks;
        d->spends[BY_L1] +=
            (double)counted[pc].of[WGMMA_SHARED_BYTES] / SHARED_BYTES_PER_CYCLE / w->sampled_blocks;
    }
}

static double spent_on(const workload *w, bottleneck part)
{
    double sum = 0;

    for (size_t pc = 0; pc < w->launch->config.program->code_length; pc++)
        sum += w->by_pc[pc].spends[part];
    return sum;
}

static void find_busiest_line(sim_need *need, const workload *w, bottleneck part)
{
    const program *p = w->launch->config.program;
    const double all = spent_on(w, part);
    struct {
        sim_location where;
        double spent;
    } *lines = NULL;
    size_t count = 0;

    for (size_t pc = 0; pc < p->code_length; pc++) {
        const sim_location where = p->statements[pc].where;
        size_t i = 0;

        if (w->by_pc[pc].spends[part] == 0)
            continue;
        while (i < count && !sim_is_same_line(lines[i].where, where))
            i++;
        if (i == count)
            APPEND(lines, count)->where = where;
        lines[i].spent += w->by_pc[pc].spends[part];
        if (lines[i].spent / all > need->line_share)
            *need = (sim_need){need->time_us, where, lines[i].spent / all};
    }
    free(lines);
}

/**
 * The total time for `customers` that queue for one part of the card. The part works for `busy` in
 * all, and each customer spends `away` elsewhere. The part is idle whenever all are away at once
 * (Erlang's loss formula). So with one customer the two times add up, and with many only the longer
 * counts.
 */
static double time_with_queue(double busy, double away, int customers)
{
    const double load = customers * away / busy;
    double idle = 1;

    for (int n = 1; n <= customers; n++)
        idle = load * idle / (n + load * idle);
    return busy / (1 - idle);
}

static double longest_need(const sim_estimate *e, bottleneck first, bottleneck end)
{
    double longest = 0;

    for (bottleneck part = first; part < end; part++)
        longest = fmax(longest, e->needs[part].time_us);
    return longest;
}

/**
 * The launch's time once its parts overlap. The queue's customers are an SM's blocks, since a
 * block's warps mostly do the same thing at once. Their drifting apart counts as one customer more.
 */
static double overlapped_us(const sim_estimate *e, const workload *w)
{
    const double on_chip = longest_need(e, BY_L1, BY_ISSUE);
    const double computing = longest_need(e, BY_ISSUE, SM_PARTS);
    const double off_chip = longest_need(e, SM_PARTS, PARTS);
    const double busiest = fmax(on_chip, fmax(computing, off_chip));
    const double warps = w->blocks_per_sm * w->launch->warps_per_block;
    // A warp's own instructions are a part of its latency, and must not count twice.
    const double counted_twice = busiest == computing ? computing / ceil(warps / SCHEDULERS) : 0;
    const double waiting = fmax(0, e->needs[BY_LATENCY].time_us - counted_twice);
    const double elsewhere = unhidden_share * (on_chip + computing + off_chip - busiest);

    // A pipeline's latency has the block's own use of the parts in it, and its warps keep in step.
    if (has_async_work(w->launch->config.program))
        return time_with_queue(busiest,
                               fmax(0, e->needs[BY_LATENCY].time_us - busiest / w->blocks_per_sm),
                               (int)w->blocks_per_sm);
    return fmax(e->needs[BY_LATENCY].time_us,
                time_with_queue(busiest, waiting + elsewhere, (int)w->blocks_per_sm + 1));
}

static void add_up(sim_estimate *e, const workload *w, block_time cycles)
{
    const card_rates *rates = w->rates;
    const double cycle_us = 1e-3 / rates->cycles_per_ns;
    const double blocks_on_sm = ceil(w->blocks / w->launch->device->card.sm_count);
    const double waves = ceil(blocks_on_sm / w->blocks_per_sm);
    // The SM that gets the longest block has that much more to do than the others.
    const double excess = cycles.longest / cycles.average - 1;
    const double busiest_sm_blocks = blocks_on_sm + excess;
    const double turnover_us =
        1e-3 * rates->block_turnover_ns + w->launch->warps_per_block * WARP_START_CYCLES * cycle_us;

    for (bottleneck part = 0; part < PARTS; part++)
        e->needs[part].time_us =
            spent_on(w, part) * (part < SM_PARTS ? busiest_sm_blocks * cycle_us : w->blocks * 1e-3);
    e->needs[BY_STARTING_BLOCKS].time_us = w->blocks * rates->block_start_ns * 1e-3;
    e->needs[BY_LATENCY].time_us =
        (waves + excess) * cycles.average * cycle_us + (waves - 1) * turnover_us;
    e->needs[BY_THE_LAUNCH].time_us = rates->launch_us;
    e->total.time_us = rates->launch_us + overlapped_us(e, w);
    for (size_t pc = 0; pc < w->launch->config.program->code_length; pc++)
        e->total.dram_bytes += w->blocks * w->by_pc[pc].dram_bytes;
    for (bottleneck part = 0; part < BOTTLENECK_COUNT; part++) {
        find_busiest_line(&e->needs[part], w, part);
        if (e->needs[part].time_us > e->needs[e->total.bound].time_us)
            e->total.bound = part;
    }
}

static sim_estimate estimate_for(estimate_card card, const launch *l)
{
    const int blocks_per_sm = l->config.blocks_per_sm;
    const double blocks = (double)volume(l->config.grid_size);
    const workload w = {l,
                        card_rates_of(card),
                        blocks,
                        (double)(l->sample->started * volume(l->config.cluster_size)),
                        fmin(blocks_per_sm, ceil(blocks / l->device->card.sm_count)),
                        allocate(l->config.program->code_length, sizeof(demand))};
    sim_estimate e = {.sampled_blocks = (uint64_t)w.sampled_blocks,
                      .blocks_per_sm = blocks_per_sm,
                      .rests_on_unknown_data = l->sample->rests_on_unknown_data,
                      .failure = l->sample->failure};

    if (l->device->card.arch != ESTIMATE_ARCH)
        e.failure = "it was not built for sm_90, as the cards that the model knows need it";
    if (e.failure == NULL && traffic_of(l)->reaches_the_host)
        e.failure = "it works on the host's memory, and the model has no PCIe bus";
    if (e.failure == NULL) {
        add_instructions(&w);
        caches_add_demands(&w, traffic_of(l));
        add_up(&e, &w, latency_of_blocks(&w, history_of(l)));
    }
    free(w.by_pc);
    e.on_card[card] = e.total;
    return e;
}

sim_estimate model_estimate(const launch *l)
{
    const sim_options *settings = &l->device->settings;
    sim_estimate e = estimate_for(settings->estimates_for, l);

    // The sample takes most of the time, and is the same whatever the card.
    for (estimate_card card = ESTIMATE_FOR_H100; card < ESTIMATE_CARDS; card++)
        if (settings->estimates_for_all_cards && card != settings->estimates_for)
            e.on_card[card] = estimate_for(card, l).total;
    return e;
}

estimate sim_estimate_transfer(double bytes, estimate_card card)
{
    const card_rates *rates = card_rates_of(card);
    const bool is_cold = bytes > rates->l2_bytes;
    const double time_us =
        1e-3 * bytes / (is_cold ? rates->dram_gb_per_s : rates->l2_write_gb_per_s);

    return (estimate){rates->launch_us + time_us, is_cold ? bytes : 0,
                      time_us < rates->launch_us ? BY_THE_LAUNCH
                      : is_cold                  ? BY_DRAM
                                                 : BY_L2};
}
