#include "plan.h"

#include <math.h>
#include <stdint.h>

#define LINE(layout, block, window, cluster, threads, cost, cost_16, sms, sms_16) \
    {layout, block, window, cluster, threads, {cost, cost_16}, {sms, sms_16}},

const tile_shape fwt_shapes[] = {FWT_SHAPES(LINE)};
const int fwt_shape_count = sizeof fwt_shapes / sizeof *fwt_shapes;

enum { IMPOSSIBLE = 1 << 20, LANE_BITS = 5, MMA_BITS = 4, MIN_RUN_PACK_BITS = 3 };

/** The costs of a fused launch: for scalars of 32 or 64 bits, and then for those of 16 bits. */
static const struct {
    /** The cost when memory-bound, like MEMORY in FWT_SHAPES. */
    int of_memory;
    int of_two_blocks, of_three_blocks; /**< Like SMS, with two or three blocks on an SM. */
} fused_costs[] = {{150, 187, 172}, {160, 252, 214}};

static int least(int a, int b)
{
    return a < b ? a : b;
}

static bool is_power_of_two(size_t count)
{
    return (count & (count - 1)) == 0;
}

static size_t array_bytes_of(const request *r)
{
    return r->scalar_bytes * r->inner * r->batch << r->n;
}

/** Whether every pack of the pass after `done` stages is aligned and contiguous in memory. */
static bool moves_packs(const request *r, int done)
{
    const size_t columns = r->inner << done;
    const size_t rows = (has_gaps(r) ? 1 : r->batch) << (r->n - done);
    size_t starts = is_power_of_two(columns) ? columns * rows : columns;

    starts |=
        (uintptr_t)r->output >> bits_for(r->scalar_bytes) | (has_gaps(r) ? r->output_stride : 0);
    if (r->is_padded)
        starts |= r->length * r->inner;
    if (done == 0)
        starts |=
            (uintptr_t)r->input >> bits_for(r->scalar_bytes) | (has_gaps(r) ? r->input_stride : 0);
    return starts % (1U << pack_bits_of(r)) == 0;
}

static bool suits(const request *r, const tile_shape *s, int done, int bits)
{
    const size_t columns = r->inner << done;
    const int run_bits = tile_bits_of(r, s) - bits, pack_bits = pack_bits_of(r);
    const bool is_wide = run_bits >= pack_bits + MIN_RUN_PACK_BITS;

    if (run_bits < 0 || (s->layout != SCALARS && !moves_packs(r, done)))
        return false;
    if (r->is_padded && (s->layout < PACKS || bits < r->n))
        return false;
    // These layouts feed float16 to an MMA as it is stored, so they cannot decode headroom first.
    if (r->input_headroom > 0 && (s->layout == WHOLE_VECTORS || s->layout == ONE_VECTOR))
        return false;
    switch (s->layout) {
    case SHORT_VECTORS:
        return bits == r->n && !has_gaps(r) && is_power_of_two(columns) &&
               bits_for(columns) + bits <= pack_bits + LANE_BITS + s->window_bits;
    case WHOLE_VECTORS: return bits == r->n && bits >= MMA_BITS && !has_gaps(r) && columns == 1;
    case ONE_VECTOR: return columns == 1U << run_bits && run_bits <= (r->scalar_bytes > 2);
    case COLUMNS:
        return run_bits >= pack_bits + FWT_RUN_PACK_BITS(s->block_bits + s->cluster_bits) &&
               columns % (1U << run_bits) == 0;
    default: return is_wide || run_bits >= bits_for(columns);
    }
}

/**
 * The extra cost of accessing memory in short runs. It is larger on a card whose memory is faster
 * than an H100's.
 */
static double surcharge_for_runs(const fwt_card *card, size_t run_bytes)
{
    const double h100_pace = 0.7, way_to_h200 = (card->memory_pace - h100_pace) / (1 - h100_pace);

    if (run_bytes >= 256)
        return run_bytes == 256 ? 2.5 : 0;
    return (run_bytes == 128 ? 9 : 40) + 10 * fmax(0, way_to_h200);
}

/** The extra cost of 64-bit sums, which are short of registers with three large blocks on an SM. */
static int surcharge_for_registers(const request *r, const tile_shape *s)
{
    return r->scalar_bytes == 8 && s->threads_per_sm == 768 ? 8 : 0;
}

/**
 * The extra cost of small tiles. A card starts only so many blocks in a second, however fast its
 * memory: an H100 or H200 about 800 million. With tiles of less than 4 KiB, that is too few to keep
 * an H200's memory busy. An array that gives the SMs just a few waves of blocks is exempt, since it
 * does better with small tiles.
 */
static int surcharge_for_starts(const request *r, const fwt_card *card, const tile_shape *s)
{
    enum { MIN_TILE_BYTES = 4096, FEW_BLOCKS_PER_SM = 16 };
    const size_t tile_bytes = r->scalar_bytes << tile_bits_of(r, s);
    const size_t tiles = array_bytes_of(r) / tile_bytes;

    return tile_bytes < MIN_TILE_BYTES && tiles > (size_t)card->sm_count * FEW_BLOCKS_PER_SM ? 25
                                                                                             : 0;
}

/** The SMs' time does not depend on the memory, so it is more copies where a copy is quicker. */
static double cost_on(const fwt_card *card, int of_memory, int of_sms)
{
    return fmax(of_memory, of_sms * card->memory_pace);
}

static double cost_of(const request *r, const fwt_card *card, const tile_shape *s, int done,
                      int bits)
{
    const bool is_narrow = r->scalar_bytes == 2;

    if (s->costs[is_narrow] == 0 || 16 << s->block_bits > card->shared_bytes ||
        1 << s->cluster_bits > card->cluster_blocks || !suits(r, s, done, bits))
        return IMPOSSIBLE;

    const int run_bits = tile_bits_of(r, s) - bits;
    const bool takes_whole_rows = run_bits >= bits_for(r->inner << done);
    return cost_on(card, s->costs[is_narrow],
                   s->sm_costs[is_narrow] + surcharge_for_registers(r, s)) +
           surcharge_for_starts(r, card, s) +
           (takes_whole_rows ? 0 : surcharge_for_runs(card, r->scalar_bytes << run_bits));
}

bool fwt_fuses_three_blocks(const request *r, const fwt_card *card)
{
    const bool is_narrow = r->scalar_bytes == 2;

    return r->scalar_bytes < 8 && 3 * (16 << FUSED_BLOCK_BITS) <= card->shared_bytes &&
           fused_costs[is_narrow].of_two_blocks * card->memory_pace >
               fused_costs[is_narrow].of_memory;
}

static double cost_of_fused(const request *r, const fwt_card *card)
{
    const bool is_narrow = r->scalar_bytes == 2;
    const int of_sms = fwt_fuses_three_blocks(r, card) ? fused_costs[is_narrow].of_three_blocks
                                                       : fused_costs[is_narrow].of_two_blocks;

    return cost_on(card, fused_costs[is_narrow].of_memory, of_sms);
}

/** Whether the plan's second pass can share a launch with its first, and gains by it. */
static bool can_fuse(const request *r, const fwt_card *card, pass_plan c)
{
    const tile_shape *s = &fwt_shapes[c.shape];
    const size_t group_bytes = r->scalar_bytes << (tile_bits_of(r, s) + c.fused_bits);

    return s->layout == ONE_VECTOR && s->block_bits == FUSED_BLOCK_BITS && s->cluster_bits == 0 &&
           3 * group_bytes <= (size_t)card->l2_bytes &&
           2 * array_bytes_of(r) > (size_t)card->l2_bytes &&
           (card->has_pools || r->scratch != NULL);
}

typedef struct {
    const request *request;
    const fwt_card *card;
    pass_plan *plans;
    /**
     * `costs[done]` is the least cost of the stages after the first `done`. 0 until it is known.
     */
    double costs[MAX_STAGES];
} search;

static double cost_from(search *s, int done);

static void consider(search *s, int done, pass_plan c, double cost)
{
    const int after = done + c.bits + c.fused_bits;

    // Any further launch costs at least 99, so search on only if the plan could still be the best.
    if (after < s->request->n)
        cost += cost + 99 < s->costs[done] ? cost_from(s, after) : IMPOSSIBLE;
    if (cost < s->costs[done]) {
        s->costs[done] = cost;
        s->plans[done] = c;
    }
}

static void try_plan(search *s, int done, pass_plan c)
{
    const request *r = s->request;
    const double cost = cost_of(r, s->card, &fwt_shapes[c.shape], done, c.bits);
    const int left = r->n - done - c.bits;

    if (cost == IMPOSSIBLE)
        return;
    consider(s, done, c, cost);
    c.fused_bits = least(left, 2 * FUSED_WINDOW_BITS);
    while (c.fused_bits > 0 && !can_fuse(r, s->card, c))
        c.fused_bits--;
    if (c.fused_bits > 0)
        consider(s, done, c, cost_of_fused(r, s->card));
}

static double cost_from(search *s, int done)
{
    const request *r = s->request;
    const int least_run = least(bits_for(r->inner << done), pack_bits_of(r) + MIN_RUN_PACK_BITS);

    if (s->costs[done] != 0)
        return s->costs[done];
    s->costs[done] = IMPOSSIBLE;
    for (int shape = 0; shape < fwt_shape_count; shape++)
        try_plan(s, done, (pass_plan){shape, r->n - done});

    // If no single launch can finish the transform, try each shape with as many stages as it can
    // do, and with one or two fewer, which makes its runs longer.
    const bool is_one_pass = s->costs[done] < IMPOSSIBLE;
    for (int shape = fwt_shape_count - 1; shape >= 0 && !is_one_pass; shape--) {
        const int most = tile_bits_of(r, &fwt_shapes[shape]) - least_run;

        for (int bits = least(most, r->n - done - 1); bits > 0 && bits > most - 3; bits--)
            try_plan(s, done, (pass_plan){shape, bits});
    }
    return s->costs[done];
}

bool fwt_plan(const request *r, const fwt_card *card, pass_plan plans[MAX_STAGES])
{
    return cost_from(&(search){r, card, plans}, 0) < IMPOSSIBLE;
}
