#include "sim/estimate/traffic.h"

#include "host/memory.h"
#include "sim/estimate/line_table.h"
#include "sim/estimate/other_spaces.h"
#include "sim/machine/access.h"
#include "sim/machine/sample.h"
#include "sim/observers/counters/access_cost.h"

#include <math.h>
#include <stdlib.h>

/** An array this small stays in each SM's L1, which helps all waves of blocks but the first. */
enum { SMALL_ARRAY_BYTES = 64 * 1024, MANY_WAVES = 3 };

/** A warp that asks for a line this soon after another one finds it still on its way. */
enum { ACCESSES_IN_FLIGHT = 8 };

/** A warp's time is the number of global accesses that it has made. */
typedef struct {
    uint32_t now, last_store;
} warp_time;

typedef struct {
    traffic seen;
    line_table lines;
    double clusters_at_once; /**< How many a real card runs at once. */
    bool has_many_waves;
    warp_time *warp_times; /**< By the warp's slot. */
    size_t warp_count;
    uint32_t last_block_time;
} traffic_meter;

static void start_launch(void *state, launch *l)
{
    traffic_meter *self = state;

    self->clusters_at_once = (double)l->config.blocks_per_sm * l->device->card.sm_count /
                             (double)volume(l->config.cluster_size);
    self->has_many_waves =
        (double)volume(clusters_in(&l->config)) >= MANY_WAVES * self->clusters_at_once;
    self->last_block_time = 1;
    self->seen.by_pc =
        arena_allocate(&l->memory, l->config.program->code_length, sizeof(instruction_traffic *));
    self->seen.lowest_local = UINT64_MAX;
}

const traffic *traffic_of(const launch *l)
{
    return &((const traffic_meter *)state_in(l, &traffic_observer))->seen;
}

static void free_state(void *state)
{
    traffic_meter *self = state;

    free(self->seen.arrays);
    free(self->seen.atomics.stripes.places);
    free(self->lines.places);
}

static neighbourhood neighbourhood_of(const launch *l)
{
    return l->sample->is_in_order || l->sample->neighbours_were_sampled ? WITH_NEIGHBOURS
                                                                        : WITHOUT_NEIGHBOURS;
}

static void start_cluster(void *state, const cluster *c)
{
    traffic_meter *self = state;
    launch *l = c->blocks->launch;
    const size_t warps = l->warps_per_cluster;

    while (self->warp_count < (c->slot + 1) * warps)
        (void)ARENA_APPEND(&l->memory, self->warp_times, self->warp_count);
    memset(&self->warp_times[c->slot * warps], 0, warps * sizeof *self->warp_times);
}

/** Brings all of a block's warps to the time of the latest, and returns that time. */
static uint32_t catch_up(traffic_meter *self, const block *b)
{
    warp_time *times = &self->warp_times[b->warps->slot];
    uint32_t latest = 0;

    for (unsigned i = 0; i < b->launch->warps_per_block; i++)
        latest = times[i].now > latest ? times[i].now : latest;
    for (unsigned i = 0; i < b->launch->warps_per_block; i++)
        times[i].now = latest;
    return latest;
}

static void meet(void *state, const warp *leader)
{
    catch_up(state, leader->block);
}

static void end_cluster(void *state, const cluster *c)
{
    traffic_meter *self = state;
    const launch *l = c->blocks->launch;

    for (const block *b = c->blocks; b < c->blocks + l->blocks_per_cluster; b++) {
        self->last_block_time = catch_up(self, b) + 1;
        self->seen.time[neighbourhood_of(l)] += self->last_block_time;
        self->seen.blocks[neighbourhood_of(l)]++;
    }
}

/** DRAM hands out two sectors at a time. */
static unsigned in_pairs(unsigned sectors)
{
    const unsigned even = (sectors | sectors >> 1) & 0x5;

    return even | even << 1;
}

static double bytes_of(unsigned sectors)
{
    return SECTOR_BYTES * __builtin_popcount(sectors);
}

/** One line of a request. */
typedef struct {
    line_use *use;
    unsigned sectors;
    uint32_t words;
} touch;

static unsigned gather_lines(traffic_meter *self, const warp_access *a, lanes members,
                             touch *touches)
{
    const uint32_t words = low_bits((a->bytes + BANK_BYTES - 1) / BANK_BYTES);
    unsigned count = 0;
    line_use *use = NULL;

    line_table_reserve(&self->lines, WARP_SIZE);
    FOR_LANES (lane, members) {
        if (use == NULL || use->line != a->addresses[lane] / LINE_BYTES)
            use = line_table_find(&self->lines, a->addresses[lane] / LINE_BYTES);
        if (use->touch == 0) {
            touches[count++] = (touch){use};
            use->touch = count;
        }
        touches[use->touch - 1].sectors |= 1 << a->addresses[lane] % LINE_BYTES / SECTOR_BYTES;
        touches[use->touch - 1].words |= words << a->addresses[lane] % LINE_BYTES / BANK_BYTES;
    }
    return count;
}

/** A request, with what all its lines have in common. */
typedef struct {
    const warp_access *access;
    instruction_traffic *sums;
    array_use *array;
    uint32_t block, time; /**< Blocks count from 1 here, since 0 stands for none. */
    uint32_t last_store_time;
    uint8_t patch;
    neighbourhood neighbours;
} request;

/**
 * The time since the line's last use. A warp issues the loads between two stores in one burst, so a
 * line that it has used earlier in the burst counts as used just now.
 */
static uint64_t reuse_interval(const request *r, const line_use *use)
{
    const uint64_t time = r->time > use->time ? r->time - use->time : use->time - r->time;
    const bool is_same_warp = use->block == r->block && use->warp == r->access->warp->index;

    return is_same_warp && use->time > r->last_store_time && time <= ACCESSES_IN_FLIGHT ? 0 : time;
}

/** Returns the bin of the line's reuse interval, or `NEVER_USED` if L1 cannot have it ready. */
static int note_in_l1(traffic_meter *self, const request *r, touch t)
{
    const warp_access *a = r->access;
    const bool skips_l1 = (a->in->flags & (SKIPS_L1 | IS_ORDERED)) != 0 || a->work != NULL;
    const bool is_small = r->array->allocation->bytes <= SMALL_ARRAY_BYTES && self->has_many_waves;
    const int bin = t.use->block == r->block ? reuse_bin(reuse_interval(r, t.use)) : NEVER_USED;
    const bool is_there = !skips_l1 && (is_small || (t.sectors & ~t.use->in_l1) == 0);
    const bool is_on_its_way = t.use->warp != a->warp->index &&
                               t.use->interval == a->warp->block->interval &&
                               reuse_interval(r, t.use) < ACCESSES_IN_FLIGHT;

    if (!skips_l1 && !is_small) {
        self->seen.l1_lines.by_interval[bin]++;
        t.use->in_l1 |= t.sectors;
    }
    if (a->kind != READS) { // Every store goes on to L2.
        r->sums->written_lines++;
        r->sums->written_sectors += __builtin_popcount(t.sectors);
        return NEVER_USED;
    }

    const int read_bin = !is_there ? NEVER_USED : is_small ? 0 : bin;
    r->sums->read_lines.by_interval[read_bin]++;
    r->sums->read_sectors.by_interval[read_bin] += __builtin_popcount(t.sectors);
    return !is_there ? NEVER_USED : is_small ? 0 : is_on_its_way ? NEVER_USED : bin;
}

/**
 * Adds `amount` to the histogram at the line's reuse interval. Blocks run in waves. If the line's
 * last user is near this block in the grid, it most likely runs in the same wave, at about the same
 * time. The further back it is, the more of `amount` counts as reuse from an earlier wave.
 */
static void add_reuse(traffic_meter *self, reuses *to, double amount, const request *r,
                      const line_use *use)
{
    const double blocks_back = (double)(uint32_t)(r->block - use->block);
    const double waves_back =
        blocks_back / (self->clusters_at_once * r->access->warp->block->launch->blocks_per_cluster);
    const double in_earlier_wave = blocks_back > INT32_MAX ? 0 : fmin(1, waves_back);

    to->by_interval[reuse_bin(reuse_interval(r, use))] += amount * (1 - in_earlier_wave);
    if (in_earlier_wave > 0)
        to->by_interval[reuse_bin((uint64_t)(self->last_block_time * fmax(1, waves_back)))] +=
            amount * in_earlier_wave;
}

/** The sectors of which some words are among `words`, and some are not. */
static unsigned partial_sectors(uint32_t words)
{
    unsigned partial = 0;

    for (int sector = 0; sector < LINE_BYTES / SECTOR_BYTES; sector++, words >>= 8)
        partial |= ((uint8_t)words != 0 && (uint8_t)words != 0xff) << sector;
    return partial;
}

/** Adds the access to the line's `known_words`. Returns the sectors that are known only in part. */
static unsigned add_words(const request *r, touch t)
{
    // A store makes only its own words known. A load or an atomic fetches whole sectors.
    t.use->known_words |= only_writes(r->access) ? t.words : 0;
    for (int sector = 0; !only_writes(r->access) && t.sectors >> sector != 0; sector++)
        t.use->known_words |= (t.sectors >> sector & 1) * 0xffU << 8 * sector;
    return partial_sectors(t.use->known_words);
}

/** DRAM takes as long for one or two sectors of a line as for three. */
static double idle_bytes(unsigned sectors)
{
    return sectors == 0 ? 0 : fmax(0, 3 * SECTOR_BYTES - bytes_of(sectors));
}

static void note_in_l2(traffic_meter *self, const request *r, touch t)
{
    reuses *bytes = &r->sums->l2_bytes[r->neighbours];
    const unsigned sectors = in_pairs(t.sectors);
    // A dirty line goes back to DRAM once, however often it is written while it stays in L2.
    const unsigned known = r->access->kind == READS ? t.use->in_l2 : t.use->dirty;
    const double trips = r->access->kind == UPDATES ? 2 : 1;
    const unsigned partial_before = partial_sectors(t.use->known_words);
    const unsigned partial = add_words(r, t);
    // DRAM takes only whole sectors, so L2 must fetch one of which a part was written.
    const double completing = bytes_of(partial) - bytes_of(partial_before);

    if (t.use->in_l2 == 0)
        r->array->l2_lines[r->neighbours].by_interval[NEVER_USED]++;
    else
        add_reuse(self, &r->array->l2_lines[r->neighbours], 1, r, t.use);
    bytes->by_interval[NEVER_USED] += trips * bytes_of(sectors & ~known) + completing;
    r->array->partial_bytes += completing;
    r->sums->idle_bytes[r->neighbours] +=
        trips * (idle_bytes(known | sectors) - idle_bytes(known)) + idle_bytes(partial) -
        idle_bytes(partial_before);
    if ((sectors & known) != 0)
        add_reuse(self, bytes, trips * bytes_of(sectors & known), r, t.use);
    r->array->block_bytes += bytes_of(sectors & ~t.use->touched_by_block);
    t.use->touched_by_block |= sectors;
    t.use->in_l2 |= sectors;
    t.use->dirty |= r->access->kind == READS ? 0 : sectors;
}

static size_t array_number(traffic_meter *self, const allocation *a)
{
    size_t number = 0;

    while (number < self->seen.array_count && self->seen.arrays[number].allocation != a)
        number++;
    if (number == self->seen.array_count)
        *APPEND(self->seen.arrays, self->seen.array_count) = (array_use){a, UINT64_MAX};
    return number;
}

/** L1 has the same banks as shared memory, and looks up four lines in a cycle. */
static double l1_cycles(const warp_access *a, lanes members, unsigned line_count)
{
    sim_request in_banks = {
        .active = members, .bytes = a->bytes, .is_load = a->kind == READS, .is_shared = true};

    memcpy(in_banks.addresses, a->addresses, sizeof in_banks.addresses);
    return fmax(cost_of(&in_banks).spent, ceil(line_count / 4.0));
}

static void note_global(traffic_meter *self, const warp_access *a, const extent *e, lanes members,
                        instruction_traffic *sums)
{
    const block *b = a->warp->block;
    touch touches[WARP_SIZE];
    const unsigned count = gather_lines(self, a, members, touches);
    warp_time *clock = &self->warp_times[a->warp->slot];
    int longest_wait = 0;

    sums->array = array_number(self, e->allocation);
    self->seen.reaches_the_host |= e->allocation->kind >= PINNED_MEMORY;

    const request r = {a,
                       sums,
                       &self->seen.arrays[sums->array],
                       (uint32_t)b->number + 1,
                       ++clock->now,
                       clock->last_store,
                       b->launch->sample->patch,
                       neighbourhood_of(b->launch)};
    for (const touch *t = touches; t < touches + count; t++) {
        line_use *use = t->use;

        // The blocks between two patches were not run, so forget the line's state.
        if (use->patch != r.patch)
            use->block = use->known_words = use->in_l2 = use->dirty = 0;
        if (use->block != r.block)
            use->in_l1 = use->touched_by_block = 0;

        const int wait = note_in_l1(self, &r, *t);
        longest_wait = wait > longest_wait ? wait : longest_wait;
        note_in_l2(self, &r, *t);
        r.array->lowest = use->line < r.array->lowest ? use->line : r.array->lowest;
        r.array->highest = use->line > r.array->highest ? use->line : r.array->highest;
        use->block = r.block, use->time = r.time, use->interval = b->interval;
        use->patch = r.patch, use->warp = a->warp->index, use->touch = 0;
    }
    if (a->kind != READS)
        clock->last_store = clock->now;
    sums->requests++;
    sums->waits.by_interval[longest_wait]++;
    sums->is_bulk = a->work != NULL;
    sums->cycles += sums->is_bulk ? 0 : l1_cycles(a, members, count);
    if (a->kind == UPDATES) {
        sums->atomic_turns += atomics_add_global(&self->seen.atomics, a, members);
        r.array->has_atomics = true;
    }
}

SIMD_FUNCTION static void note_access(void *state, const warp_access *a)
{
    traffic_meter *self = state;
    launch *l = a->warp->block->launch;
    const size_t pc = a->in - a->warp->code;

    if (a->kind == LANDS || a->in->space == PARAMETER || (a->work != NULL && a->in->is_matrix))
        return;
    if (self->seen.by_pc[pc] == NULL) {
        self->seen.by_pc[pc] = arena_allocate(&l->memory, 1, sizeof(instruction_traffic));
        classify_access(self->seen.by_pc[pc], l->config.program, a->in);
    }
    for (int i = 0; i < a->part_count; i++) {
        const extent *e = &a->parts[i].extent;
        const lanes members = self->seen.by_pc[pc]->is_combined
                                  ? 1U << first_lane(a->parts[i].members)
                                  : a->parts[i].members;

        if (is_global(e))
            note_global(self, a, e, members, self->seen.by_pc[pc]);
        else
            note_other_space(&self->seen, self->seen.by_pc[pc], a, e, members);
    }
}

const observer traffic_observer = {
    .state_bytes = sizeof(traffic_meter),
    .free_state = free_state,
    .launch_starts = start_launch,
    .cluster_starts = start_cluster,
    .cluster_ends = end_cluster,
    .memory_accessed = note_access,
    .block_meets = meet,
};
