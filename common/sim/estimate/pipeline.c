#include "sim/estimate/pipeline.h"

#include "sim/ops/wgmma.h"

#include <math.h>

enum {
    /** What a bulk copy takes beyond a plain load's latency and its bytes' time. */
    COPY_CYCLES = 250,
    /** From the end of a product or a phase until a warp that waits for it goes on. */
    WAKING_CYCLES = 60,
};

/** An SM's share of L2 and of DRAM is that of one among all the SMs that have a block. */
static double transfer_cycles(const workload *w, const demand *d, double bytes)
{
    const double busy_sms = fmin(w->blocks, w->launch->device->card.sm_count);
    const double shared_ns = fmax(d->spends[BY_L2], d->spends[BY_DRAM]) * busy_sms / d->runs;

    return fmax(fmax(bytes / LINK_BYTES_PER_CYCLE, d->write_cycles / d->runs),
                shared_ns * w->rates->cycles_per_ns);
}

static double *open_group(group_times *g)
{
    return &g->ends[g->committed % REMEMBERED_GROUPS];
}

static void commit(group_times *g)
{
    const double end = *open_group(g);

    g->committed++;
    *open_group(g) = end;
}

static double await_groups(const group_times *g, unsigned groups_left, double now)
{
    if (groups_left >= g->committed || groups_left >= REMEMBERED_GROUPS - 1)
        return now;
    return fmax(now, g->ends[(g->committed - 1 - groups_left) % REMEMBERED_GROUPS] + WAKING_CYCLES);
}

double pipeline_signal(pipeline *p, const signal_record *s, double now)
{
    const card_rates *rates = p->workload->rates;
    const demand *d = &p->workload->by_pc[s->pc];
    double *phase_end = &p->phase_ends[s->phase_slot];

    switch (s->kind) {
    case PASSES_PHASE: return fmax(now, *phase_end + WAKING_CYCLES);
    case ARRIVES: *phase_end = fmax(*phase_end, now); break;
    case STARTS_LOAD: {
        const double latency_ns =
            rates->l2_latency_ns + d->misses_l2 * (rates->dram_latency_ns - rates->l2_latency_ns);

        p->loads_end = fmax(p->loads_end, now) + transfer_cycles(p->workload, d, s->bytes);
        *phase_end =
            fmax(*phase_end, p->loads_end + COPY_CYCLES + latency_ns * rates->cycles_per_ns);
        break;
    }
    case STARTS_STORE:
        p->stores_end = fmax(p->stores_end, now) + transfer_cycles(p->workload, d, s->bytes);
        *open_group(&p->stores[s->warp]) = p->stores_end + COPY_CYCLES;
    }
    return now;
}

double pipeline_step(pipeline *p, unsigned warp_index, const instruction *in, double now)
{
    group_times *groups =
        in->flow == FLOW_WARPGROUP ? &p->products[warp_index] : &p->stores[warp_index];

    if (is_wgmma_product(in)) {
        const demand *d = &p->workload->by_pc[in - p->workload->launch->config.program->code];
        double *end = &p->products_end[warp_index % SCHEDULERS];

        // A warp's `runs` and cycles are a quarter of its warpgroup's.
        *end = fmax(*end, now) +
               SCHEDULERS * fmax(d->spends[BY_TENSOR_CORES], d->spends[BY_L1]) / d->runs;
        *open_group(groups) = *end;
    } else if (opcode_modifier(in, ".commit_group") != NULL) {
        commit(groups);
    } else if (opcode_modifier(in, ".wait_group") != NULL) {
        return await_groups(groups, in->mode, now);
    }
    return now;
}
