#include "sim/estimate/caches.h"

#include "host/memory.h"
#include "sim/machine/sample.h"
#include "sim/observers/counters/access_cost.h"

#include <math.h>
#include <stdlib.h>

/** An SM has this much for L1 and shared memory together. */
enum { L1_AND_SHARED_BYTES = 256 * 1024 };

/** Not all of L2 counts: it has two halves, and what SMs of both read is kept in both. */
static const double usable_l2_share = 0.6;

/** Arrays that fill less of L2 than the first share all hit there. Above the second, none do. */
static const double warm_l2_share = 0.55, cold_l2_share = 0.75;

typedef enum { LOADED, STORED, BYTE_KINDS } byte_kind;

static byte_kind kind_of(const instruction_traffic *i)
{
    return i->written_lines > 0 ? STORED : LOADED;
}

/** An array's traffic, scaled to the whole grid. Loads and stores each go to DRAM separately. */
typedef struct {
    double span;                   /**< The bytes of the array that the grid touches. */
    double first_seen[BYTE_KINDS]; /**< Bytes that the sample had not touched before. */
    double dram_share[BYTE_KINDS]; /**< The share of `first_seen` that really goes to DRAM. */
} array_total;

typedef struct {
    double l1_lifetime, l2_lifetime;
    /** Which sampled blocks L2's hits are taken from: those with neighbours, if there are any. */
    neighbourhood neighbours;
    double local_misses_l1, local_misses_l2; /**< Shares of the accesses to local memory. */
    /** The share of the arrays that the previous launch cannot have left in L2. */
    double cold_share;
    array_total *arrays;
} cache_state;

static double l1_lines_per_block(const workload *w)
{
    const launch *l = w->launch;
    const double shared =
        l->config.program->dynamic_shared_offset + l->config.dynamic_shared_bytes + 1024;

    return (L1_AND_SHARED_BYTES / w->blocks_per_sm - shared) / LINE_BYTES;
}

static double span_of(const workload *w, const array_use *a)
{
    const double seen = (double)(a->highest - a->lowest + 1) * LINE_BYTES;
    // Patches reach both ends of the grid, and so of the array. A sample in order has seen only the
    // array's start. So has a sample whose blocks drew tickets for their parts: those parts then
    // lie packed side by side, wherever the blocks are in the grid.
    const bool is_packed = seen > 0.9 * a->block_bytes && seen < 1.1 * a->block_bytes;
    const double growth =
        w->launch->sample->is_in_order || is_packed ? w->blocks / w->sampled_blocks : 1;

    return fmin(fmin(seen * growth, (double)a->allocation->bytes + LINE_BYTES),
                a->block_bytes * w->blocks / w->sampled_blocks);
}

/**
 * The share of `first_seen` that goes to DRAM. Each byte of the array must make `trips` trips. Any
 * more bytes only seemed new, because the blocks that touched them first were not sampled. Those
 * bytes hit as far as the array fits into `room` bytes of L2.
 */
static double dram_share_of(double first_seen, double array_bytes, double trips, double room)
{
    const double again = fmax(0, first_seen - trips * array_bytes);

    return first_seen > 0 ? 1 - again * fmin(1, room / array_bytes) / first_seen : 1;
}

static void total_arrays(cache_state *c, const workload *w, const traffic *t)
{
    const double room = usable_l2_share * w->rates->l2_bytes;
    double all_spans = 0;

    c->arrays = allocate(t->array_count, sizeof *c->arrays);
    for (size_t pc = 0; pc < w->launch->config.program->code_length; pc++) {
        const instruction_traffic *i = t->by_pc[pc];

        if (i != NULL && i->requests > 0)
            c->arrays[i->array].first_seen[kind_of(i)] +=
                i->l2_bytes[c->neighbours].by_interval[NEVER_USED] * w->blocks /
                t->blocks[c->neighbours];
    }
    for (size_t n = 0; n < t->array_count; n++) {
        const array_use *use = &t->arrays[n];
        const bool is_fetched = use->has_atomics || use->partial_bytes > use->block_bytes / 4;
        array_total *a = &c->arrays[n];

        all_spans += a->span = span_of(w, use);
        a->dram_share[LOADED] = dram_share_of(a->first_seen[LOADED], a->span, 1, room);
        a->dram_share[STORED] = dram_share_of(a->first_seen[STORED], a->span, 1 + is_fetched, room);
    }
    c->cold_share = fmin(1, fmax(0, (all_spans / w->rates->l2_bytes - warm_l2_share) /
                                        (cold_l2_share - warm_l2_share)));
}

/** The miss rate of `bytes` that are swept repeatedly: 0 if they fit, 1 from 1.5 times `room`. */
static double overflow(double bytes, double room)
{
    return fmin(1, fmax(0, 2 * (bytes / room - 1)));
}

static cache_state state_of(const workload *w, const traffic *t)
{
    const double running = fmin(w->blocks, w->blocks_per_sm * w->launch->device->card.sm_count);
    const double l2_room = usable_l2_share * w->rates->l2_bytes / running;
    cache_state c = {.neighbours =
                         t->blocks[WITH_NEIGHBOURS] > 0 ? WITH_NEIGHBOURS : WITHOUT_NEIGHBOURS};
    cached_array *in_l2 = allocate(t->array_count, sizeof *in_l2);

    total_arrays(&c, w, t);
    for (size_t n = 0; n < t->array_count; n++)
        in_l2[n] = (cached_array){&t->arrays[n].l2_lines[c.neighbours],
                                  (double)t->arrays[n].allocation->bytes / LINE_BYTES / running};
    c.l1_lifetime = reuse_lifetime(&(cached_array){&t->l1_lines, INFINITY}, 1,
                                   t->time[WITHOUT_NEIGHBOURS] + t->time[WITH_NEIGHBOURS],
                                   l1_lines_per_block(w));
    c.l2_lifetime =
        reuse_lifetime(in_l2, t->array_count, t->time[c.neighbours], l2_room / LINE_BYTES);
    free(in_l2);
    if (t->end_of_local > 0) {
        const double block_bytes = (double)(t->end_of_local - t->lowest_local) *
                                   (double)volume(w->launch->config.block_size);

        c.local_misses_l1 = overflow(block_bytes, l1_lines_per_block(w) * LINE_BYTES);
        c.local_misses_l2 = overflow(block_bytes, l2_room);
    }
    return c;
}

/** The bytes that the instruction moves to or from DRAM in an average block. */
static double dram_bytes_of(const cache_state *c, const traffic *t, const instruction_traffic *i)
{
    const reuses *bytes = &i->l2_bytes[c->neighbours];
    const double first = bytes->by_interval[NEVER_USED];
    const double evicted = reuse_misses(bytes, c->l2_lifetime) - first;

    return c->cold_share * (first * c->arrays[i->array].dram_share[kind_of(i)] + evicted) /
           t->blocks[c->neighbours];
}

/** DRAM's time for these accesses, divided by its time for as many bytes in whole lines. */
static double scatter_cost(const cache_state *c, const instruction_traffic *i)
{
    const double fetched = i->l2_bytes[c->neighbours].by_interval[NEVER_USED];

    return fetched > 0 ? 1 + i->idle_bytes[c->neighbours] / fetched : 1;
}

/** L2 takes as long for one sector of a line as for two. */
static double l2_ns(double lines, double sectors, double gb_per_s)
{
    return fmax(2 * lines, sectors) * SECTOR_BYTES / gb_per_s;
}

/** Reads and writes travel opposite ways. An atomic does both, to one sector at a time. */
typedef enum { TO_SM, TO_L2 } direction;

static double l2_ns_of(const cache_state *c, const card_rates *rates, const instruction_traffic *i,
                       direction way)
{
    if (i->local_requests > 0 && i->is_local_store)
        return way == TO_L2 ? l2_ns(i->local_lines, i->local_sectors, rates->l2_write_gb_per_s) : 0;
    if (i->local_requests > 0 && way == TO_SM)
        return c->local_misses_l1 *
               l2_ns(i->local_lines, i->local_sectors, rates->l2_read_gb_per_s);
    if (way == TO_SM)
        return l2_ns(reuse_misses(&i->read_lines, c->l1_lifetime),
                     reuse_misses(&i->read_sectors, c->l1_lifetime), rates->l2_read_gb_per_s);
    if (i->atomic_turns == 0)
        return l2_ns(i->written_lines, i->written_sectors, rates->l2_write_gb_per_s);
    return l2_ns(0, i->written_sectors, rates->l2_read_gb_per_s) +
           l2_ns(0, i->written_sectors, rates->l2_write_gb_per_s);
}

static direction busier_direction(const cache_state *c, const workload *w, const traffic *t)
{
    double lead = 0;

    for (size_t pc = 0; pc < w->launch->config.program->code_length; pc++)
        if (t->by_pc[pc] != NULL)
            lead += l2_ns_of(c, w->rates, t->by_pc[pc], TO_L2) -
                    l2_ns_of(c, w->rates, t->by_pc[pc], TO_SM);
    return lead > 0 ? TO_L2 : TO_SM;
}

static void add_global_demand(demand *d, const workload *w, const cache_state *c, const traffic *t,
                              const instruction_traffic *i)
{
    const card_rates *rates = w->rates;
    const double read_lines = reuse_misses(&i->read_lines, c->l1_lifetime);
    const double read_bytes = reuse_misses(&i->read_sectors, c->l1_lifetime) * SECTOR_BYTES;
    const double written_bytes = i->written_sectors * SECTOR_BYTES;
    const double l2_bytes = (read_bytes + written_bytes) / w->sampled_blocks;
    const double *sharers = w->launch->sample->sharers;
    const double dram_bytes = fmin(
        dram_bytes_of(c, t, i),
        sharers != NULL && sharers[d - w->by_pc] > 1 ? l2_bytes / sharers[d - w->by_pc] : INFINITY);

    if (!i->is_bulk) // TMA passes L1 by, and pipeline.h times its use of the link.
        d->spends[BY_L1] = fmax(d->spends[BY_L1], l2_bytes / LINK_BYTES_PER_CYCLE);
    d->dram_bytes = dram_bytes;
    d->spends[BY_DRAM] = dram_bytes * scatter_cost(c, i) / rates->dram_gb_per_s;
    d->misses_l1 = reuse_misses(&i->waits, c->l1_lifetime) / i->requests;
    if (l2_bytes > 0) {
        // A warp waits for the slowest of its lines.
        const double lines = fmax(1, read_lines / fmax(1, d->misses_l1 * i->requests));

        d->misses_l2 = d->misses_l1 * (1 - pow(1 - fmin(1, dram_bytes / l2_bytes), lines));
    }
}

/** Local memory is global memory that a thread has to itself, for as long as it runs. */
static void add_local_demand(demand *d, const workload *w, const cache_state *c,
                             const instruction_traffic *i)
{
    d->dram_bytes = c->local_misses_l2 * i->local_sectors * SECTOR_BYTES / w->sampled_blocks;
    d->spends[BY_DRAM] = d->dram_bytes / w->rates->dram_gb_per_s;
    d->misses_l1 = c->local_misses_l1;
    d->misses_l2 = c->local_misses_l2;
}

/** The busiest stripe sets the time, which is split among the instructions by their turns. */
static void add_atomics(const workload *w, const traffic *t)
{
    const double turns = fmax(t->atomics.most_private_turns,
                              t->atomics.most_contended_turns * w->blocks / w->sampled_blocks);
    const size_t length = w->launch->config.program->code_length;
    double all = 0;

    for (size_t pc = 0; pc < length; pc++)
        all += t->by_pc[pc] != NULL ? t->by_pc[pc]->atomic_turns : 0;
    for (size_t pc = 0; pc < length && all > 0; pc++)
        if (t->by_pc[pc] != NULL)
            w->by_pc[pc].spends[BY_ATOMICS] =
                turns * w->rates->atomic_ns / w->blocks * t->by_pc[pc]->atomic_turns / all;
}

void caches_add_demands(const workload *w, const traffic *t)
{
    const cache_state c = state_of(w, t);
    const direction busier = busier_direction(&c, w, t);

    for (size_t pc = 0; pc < w->launch->config.program->code_length; pc++) {
        const instruction_traffic *i = t->by_pc[pc];
        demand *d = &w->by_pc[pc];

        if (i == NULL)
            continue;
        d->spends[BY_L1] += i->cycles / w->sampled_blocks;
        d->spends[BY_CONSTANT_CACHE] = fmax(i->constant_pieces * w->rates->constant_cycles,
                                            i->constant_turns * w->rates->constant_turn_cycles) /
                                       w->sampled_blocks;
        d->spends[BY_L2] = l2_ns_of(&c, w->rates, i, busier) / w->sampled_blocks;
        d->write_cycles = l2_ns_of(&c, w->rates, i, TO_L2) / w->sampled_blocks *
                          w->launch->device->card.sm_count * w->rates->cycles_per_ns;
        if (i->requests > 0)
            add_global_demand(d, w, &c, t, i);
        else if (i->local_requests > 0)
            add_local_demand(d, w, &c, i);
    }
    add_atomics(w, t);
    free(c.arrays);
}
