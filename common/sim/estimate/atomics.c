#include "sim/estimate/atomics.h"

#include "sim/machine/sample.h"
#include "sim/observers/counters/access_cost.h"

#include <math.h>

enum {
    STRIPE_BYTES = 4 * LINE_BYTES,
    /** Shared memory adds floats by a compare-and-swap loop: one lane wins in this many cycles. */
    SWAP_CYCLES = 11,
};

/** The turns between two float additions to one word. Other sectors can use the turns between. */
static const double float_turns = 2.3;

static unsigned most_on_one_word(const warp_access *a, lanes members)
{
    unsigned most = 0;

    for (lanes word; members != 0; members &= ~word) {
        word = lanes_beside_first(a, members, 1);
        most = lane_count(word) > most ? lane_count(word) : most;
    }
    return most;
}

static double turns_on_stripe(const warp_access *a, lanes members)
{
    double all = 0, most = 0;

    for (lanes sector; members != 0; members &= ~sector) {
        sector = lanes_beside_first(a, members, SECTOR_BYTES);

        const double turns = most_on_one_word(a, sector);
        all += turns;
        most = fmax(most, turns);
    }
    return is_float(a->in->type) ? fmax(all, float_turns * most) : all;
}

double atomics_add_global(atomic_load *load, const warp_access *a, lanes members)
{
    const sample *s = a->warp->block->launch->sample;
    const uint32_t block_number = (uint32_t)a->warp->block->number;
    double all = 0;

    line_table_reserve(&load->stripes, WARP_SIZE);
    for (lanes stripe; members != 0; members &= ~stripe) {
        line_use *use =
            line_table_find(&load->stripes, a->addresses[first_lane(members)] / STRIPE_BYTES);
        // Blocks of one patch (sample.h) may share a stripe that the rest of the grid leaves alone,
        // so only a block from another patch shows contention. A sample in order has no patches.
        const bool is_far = use->patch != s->patch || s->is_in_order;

        stripe = lanes_beside_first(a, members, STRIPE_BYTES);

        const double turns = turns_on_stripe(a, stripe);
        use->is_contended |= use->turns > 0 && use->block != block_number && is_far;
        use->turns += (float)turns;
        use->block = block_number;
        use->patch = s->patch;

        double *most = use->is_contended ? &load->most_contended_turns : &load->most_private_turns;
        *most = fmax(*most, use->turns);
        all += turns;
    }
    return all;
}

/** Whether the operand is the constant 1. Lanes that add 1 to one word then share a turn. */
static bool only_counts(const instruction *in)
{
    const operand *value = &in->source->operands[in->source->operand_count - 1];

    return value->kind == OPERAND_LITERAL && value->literal.bits == 1;
}

double atomics_shared_cycles(const warp_access *a, lanes members)
{
    uint8_t in_bank[BANKS] = {0};
    unsigned most = 0;

    if (is_float(a->in->type))
        return SWAP_CYCLES * most_on_one_word(a, members);
    for (lanes turn; members != 0; members &= ~turn) {
        const unsigned lane = first_lane(members);

        turn = only_counts(a->in) ? lanes_beside_first(a, members, 1) : 1U << lane;
        if (++in_bank[a->addresses[lane] / BANK_BYTES % BANKS] > most)
            most++;
    }
    return most;
}
