#include "sim/estimate/traffic.h"

#include "host/memory.h"
#include "sim/estimate/line_table.h"
#include "sim/machine/access.h"
#include "sim/machine/sample.h"
#include "sim/observers/counters/access_cost.h"

#include <math.h>
#include <stdlib.h>

/** An array this small stays in each SM's L1 from one block to the next. */
enum { SMALL_ARRAY_BYTES = 64 * 1024 };

/** A warp that asks for a line this soon after another one finds it still on its way. */
enum { ACCESSES_IN_FLIGHT = 8 };

static traffic seen;
static line_table lines;
static size_t code_length;
static double clusters_at_once;

/** By slot: how many global accesses each warp has made, which is its time. */
static uint32_t *warp_times;
static size_t warp_count;
static uint32_t last_block_time;

void traffic_begin(const program *p, double running_clusters)
{
    code_length = p->code_length;
    clusters_at_once = running_clusters;
    last_block_time = 1;
    seen = (traffic){allocate(code_length, sizeof(instruction_traffic *))};
}

const traffic *traffic_seen(void)
{
    return &seen;
}

void traffic_end(void)
{
    for (size_t pc = 0; pc < code_length; pc++)
        free(seen.by_pc[pc]);
    free(seen.by_pc);
    free(seen.arrays);
    free(lines.places);
    lines = (line_table){0};
}

static bool has_neighbours(const grid *g)
{
    return g->launch.sample->is_in_order || g->launch.sample->has_neighbours;
}

static void start_cluster(const cluster *c)
{
    const grid *g = c->blocks->grid;
    const size_t warps = (size_t)g->blocks_per_cluster * g->warps_per_block;

    while (warp_count < (c->slot + 1) * warps)
        (void)APPEND(warp_times, warp_count);
    memset(&warp_times[c->slot * warps], 0, warps * sizeof *warp_times);
}

/** Brings all of a block's warps to the time of the latest, and returns that. */
static uint32_t catch_up(const block *b)
{
    uint32_t *times = &warp_times[b->warps->slot], latest = 0;

    for (unsigned i = 0; i < b->grid->warps_per_block; i++)
        latest = times[i] > latest ? times[i] : latest;
    for (unsigned i = 0; i < b->grid->warps_per_block; i++)
        times[i] = latest;
    return latest;
}

static void meet(const warp *leader)
{
    catch_up(leader->block);
}

static void end_cluster(const cluster *c)
{
    const grid *g = c->blocks->grid;

    for (const block *b = c->blocks; b < c->blocks + g->blocks_per_cluster; b++) {
        last_block_time = catch_up(b) + 1;
        seen.time[has_neighbours(g)] += last_block_time;
        seen.blocks[has_neighbours(g)]++;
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
    unsigned sectors, lane_count;
} touch;

static unsigned gather_lines(const warp_access *a, lanes members, touch *touches)
{
    unsigned count = 0;
    line_use *use = NULL;

    line_table_reserve(&lines, WARP_SIZE);
    FOR_LANES (lane, members) {
        if (use == NULL || use->line != a->addresses[lane] / LINE_BYTES)
            use = line_table_find(&lines, a->addresses[lane] / LINE_BYTES);
        if (use->place == 0) {
            touches[count++] = (touch){use};
            use->place = count;
        }
        touches[use->place - 1].sectors |= 1 << a->addresses[lane] % LINE_BYTES / SECTOR_BYTES;
        touches[use->place - 1].lane_count++;
    }
    return count;
}

/** A request, with what all its lines have in common. */
typedef struct {
    const warp_access *access;
    instruction_traffic *sums;
    array_use *array;
    uint32_t block, time; /**< Blocks count from 1 here, since 0 stands for none. */
    uint8_t patch;
    bool has_neighbours;
} request;

static uint64_t since(const request *r, const line_use *use)
{
    return r->time > use->time ? r->time - use->time : use->time - r->time;
}

/** Returns the bin of the time for which the warp would have to wait. */
static int note_in_l1(const request *r, touch t)
{
    const warp_access *a = r->access;
    const bool skips_l1 = (a->in->flags & (SKIPS_L1 | IS_ORDERED)) != 0;
    const bool is_small = r->array->allocation->bytes <= SMALL_ARRAY_BYTES;
    const int bin = t.use->block == r->block ? reuse_bin(since(r, t.use)) : NEVER_USED;
    const bool is_there = !skips_l1 && (is_small || (t.sectors & ~t.use->in_l1) == 0);
    const bool is_on_its_way = t.use->warp != a->warp->index &&
                               t.use->interval == a->warp->block->interval &&
                               since(r, t.use) < ACCESSES_IN_FLIGHT;

    if (!skips_l1 && !is_small) {
        seen.l1_lines.by_interval[bin]++;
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
 * Blocks run in waves. One that is near this one in the grid is most likely in the same wave, and
 * uses the line at about the same time. Otherwise it was in an earlier wave.
 */
static void add_reuse(reuses *to, double amount, const request *r, const line_use *use)
{
    const double blocks_back = (double)(uint32_t)(r->block - use->block);
    const double waves_back =
        blocks_back / (clusters_at_once * r->access->warp->block->grid->blocks_per_cluster);
    const double in_earlier_wave = blocks_back > INT32_MAX ? 0 : fmin(1, waves_back);

    to->by_interval[reuse_bin(since(r, use))] += amount * (1 - in_earlier_wave);
    if (in_earlier_wave > 0)
        to->by_interval[reuse_bin((uint64_t)(last_block_time * fmax(1, waves_back)))] +=
            amount * in_earlier_wave;
}

static void note_in_l2(const request *r, touch t)
{
    reuses *bytes = &r->sums->l2_bytes[r->has_neighbours];
    const unsigned sectors = in_pairs(t.sectors);
    // A line that is written goes back to DRAM once, however often that happens while it stays.
    const unsigned known = r->access->kind == READS ? t.use->in_l2 : t.use->dirty;
    const double trips = r->access->kind == UPDATES ? 2 : 1;

    if (t.use->in_l2 == 0)
        seen.l2_lines[r->has_neighbours].by_interval[NEVER_USED]++;
    else
        add_reuse(&seen.l2_lines[r->has_neighbours], 1, r, t.use);
    bytes->by_interval[NEVER_USED] += trips * bytes_of(sectors & ~known);
    if ((sectors & known) != 0)
        add_reuse(bytes, trips * bytes_of(sectors & known), r, t.use);
    r->array->block_bytes += bytes_of(sectors & ~t.use->touched_by_block);
    t.use->touched_by_block |= sectors;
    t.use->in_l2 |= sectors;
    t.use->dirty |= r->access->kind == READS ? 0 : sectors;
}

static void note_atomics(const request *r, touch t)
{
    // The compiler adds up a warp's integers first, if they all go to one address.
    const bool is_combined = r->access->is_uniform && is_integer(r->access->in->type);
    // Lanes that fill a line side by side go a sector at a time.
    const bool fills_line = t.sectors == 0xf && t.lane_count * r->access->bytes == LINE_BYTES;
    const unsigned turns = is_combined ? 1 : fills_line ? LINE_BYTES / SECTOR_BYTES : t.lane_count;
    // Neighbours may share a line that the rest of the grid leaves alone.
    const bool is_far =
        t.use->patch != r->patch || r->access->warp->block->grid->launch.sample->is_in_order;

    t.use->is_contended |= t.use->atomics > 0 && t.use->block != r->block && is_far;
    t.use->atomics += turns;

    double *most = t.use->is_contended ? &seen.most_contended_atomics : &seen.most_private_atomics;
    *most = fmax(*most, t.use->atomics);
    r->sums->atomic_turns += turns;
    r->array->has_atomics = true;
}

static size_t array_number(const allocation *a)
{
    size_t number = 0;

    while (number < seen.array_count && seen.arrays[number].allocation != a)
        number++;
    if (number == seen.array_count)
        *APPEND(seen.arrays, seen.array_count) = (array_use){a, UINT64_MAX};
    return number;
}

static void note_global(const warp_access *a, int part, instruction_traffic *sums)
{
    const block *b = a->warp->block;
    touch touches[WARP_SIZE];
    const unsigned count = gather_lines(a, a->parts[part].members, touches);
    int longest_wait = 0;

    sums->array = array_number(a->parts[part].extent.allocation);
    seen.reaches_the_host |= a->parts[part].extent.allocation->kind >= PINNED_MEMORY;

    const request r = {a,
                       sums,
                       &seen.arrays[sums->array],
                       (uint32_t)b->number + 1,
                       warp_times[a->warp->slot]++,
                       b->grid->launch.sample->patch,
                       has_neighbours(b->grid)};
    for (const touch *t = touches; t < touches + count; t++) {
        line_use *use = t->use;

        if (a->kind == UPDATES)
            note_atomics(&r, *t);
        if (use->patch != r.patch) // What lies between two patches has not been run.
            use->block = use->in_l2 = use->dirty = 0;
        if (use->block != r.block)
            use->in_l1 = use->touched_by_block = 0;

        const int wait = note_in_l1(&r, *t);
        longest_wait = wait > longest_wait ? wait : longest_wait;
        note_in_l2(&r, *t);
        r.array->lowest = use->line < r.array->lowest ? use->line : r.array->lowest;
        r.array->highest = use->line > r.array->highest ? use->line : r.array->highest;
        use->block = r.block, use->time = r.time, use->interval = b->interval;
        use->patch = r.patch, use->warp = a->warp->index, use->place = 0;
    }
    sums->requests++;
    sums->waits.by_interval[longest_wait]++;
    sums->cycles += fmax(count, (double)a->bytes * lane_count(a->active) / LINE_BYTES /
                                    (a->is_uniform ? 2 : 1));
}

/** How many lanes have an address that no lane before them has. */
static unsigned distinct_addresses(const warp_access *a, lanes members)
{
    unsigned count = 0;

    for (lanes left = members; left != 0; count++) {
        const uint64_t address = a->addresses[first_lane(left)];

        FOR_LANES (lane, left)
            left &= ~((lanes)(a->addresses[lane] == address) << lane);
    }
    return count;
}

/** Lanes take turns if they share a bank, even for one word. A float takes a loop of swaps. */
static double shared_atomic_cycles(const warp_access *a, lanes members)
{
    uint8_t in_bank[BANKS] = {0};
    unsigned most = 0;

    FOR_LANES (lane, members)
        if (++in_bank[a->addresses[lane] / BANK_BYTES % BANKS] > most)
            most++;
    if (is_float(a->in->type))
        return 4 * most;
    return a->is_uniform ? 2 : 1 + most;
}

static bool is_fixed(const warp_access *a)
{
    const program *p = a->warp->block->grid->launch.program;

    for (size_t i = 0; i < p->preset_count; i++)
        if (p->presets[i].reg == a->in->a)
            return true;
    return false;
}

/** A fixed address becomes an operand. Any other is served 8 bytes and one address at a time. */
static void note_constant(const warp_access *a, lanes members, instruction_traffic *sums)
{
    const double pieces = is_fixed(a) ? 0 : ceil(a->bytes / 8.0);

    sums->constant_pieces += pieces;
    sums->constant_turns += pieces * distinct_addresses(a, members);
}

static void note_access(const warp_access *a)
{
    const size_t pc = a->in - a->warp->code;
    const double words = ceil((double)a->bytes / BANK_BYTES);

    if (a->kind == LANDS || a->in->space == PARAMETER)
        return;
    if (seen.by_pc[pc] == NULL)
        seen.by_pc[pc] = allocate(1, sizeof(instruction_traffic));
    for (int i = 0; i < a->part_count; i++) {
        const extent *e = &a->parts[i].extent;
        const lanes members = a->parts[i].members;

        if (is_global(e))
            note_global(a, i, seen.by_pc[pc]);
        else if (e->allocation != NULL)
            note_constant(a, members, seen.by_pc[pc]);
        else if (e->shared_by == NULL) // Local memory has a line for each word of all lanes.
            seen.by_pc[pc]->cycles += words * distinct_addresses(a, members);
        else if (a->kind == UPDATES)
            seen.by_pc[pc]->cycles += shared_atomic_cycles(a, members);
        else if (e->shared_by != a->warp->block) // Another SM sends a sector in each cycle.
            seen.by_pc[pc]->cycles += (double)a->bytes * lane_count(members) / SECTOR_BYTES;
    }
}

const observer traffic_observer = {
    .cluster_starts = start_cluster,
    .cluster_ends = end_cluster,
    .memory_accessed = note_access,
    .block_meets = meet,
};
