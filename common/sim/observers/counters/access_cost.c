#include "sim/observers/counters/access_cost.h"

/** Sorts the active lanes' addresses. They mostly come in order, which suits an insertion sort. */
static unsigned sorted_addresses(const sim_request *r, lanes these, warp_register sorted)
{
    unsigned count = 0;

    FOR_LANES (lane, these) {
        unsigned i = count++;

        for (; i > 0 && sorted[i - 1] > r->addresses[lane]; i--)
            sorted[i] = sorted[i - 1];
        sorted[i] = r->addresses[lane];
    }
    return count;
}

/** The cost of addresses that are in rising order. */
static inline sim_cost cost_in_order(const uint64_t *addresses, unsigned count, unsigned bytes)
{
    int64_t elements = 1, sectors = 1, lines = 1;

    for (unsigned i = 1; i < count; i++) {
        // No address has its top bit set, and SIMD compares signed numbers best.
        const int64_t differing_bits = (int64_t)(addresses[i] ^ addresses[i - 1]);

        elements += differing_bits != 0;
        sectors += differing_bits >= SECTOR_BYTES;
        lines += differing_bits >= LINE_BYTES;
    }
    return (sim_cost){sectors, (elements * bytes + SECTOR_BYTES - 1) / SECTOR_BYTES, lines};
}

SIMD_FUNCTION static sim_cost global_cost(const sim_request *r)
{
    uint64_t steps = 0;
    warp_register sorted;

    for (int lane = 1; lane < WARP_SIZE; lane++)
        steps |= r->addresses[lane] - r->addresses[lane - 1];
    if (r->active == ALL_LANES && (int64_t)steps >= 0) // No step goes down, so they are in order.
        return cost_in_order(r->addresses, WARP_SIZE, r->bytes);

    const unsigned count = sorted_addresses(r, r->active, sorted);
    return cost_in_order(sorted, count, r->bytes);
}

static bool partners_agree(const sim_request *r, unsigned distance)
{
    FOR_LANES (lane, r->active)
        if ((r->active >> (lane ^ distance) & 1) &&
            r->addresses[lane] != r->addresses[lane ^ distance])
            return false;
    return true;
}

/** Each bank serves one word at a time, to as many lanes as want that word. */
static unsigned wavefronts_of(const sim_request *r, lanes group)
{
    uint8_t words_in_bank[BANKS] = {0};
    unsigned most = 0;
    warp_register sorted;
    const unsigned count = sorted_addresses(r, group, sorted);

    // Wide accesses are aligned, so two that share their first bank share all their banks.
    for (unsigned i = 0; i < count; i++) {
        const uint64_t word = sorted[i] / BANK_BYTES;

        if ((i == 0 || word != sorted[i - 1] / BANK_BYTES) && ++words_in_bank[word % BANKS] > most)
            most++;
    }
    return most;
}

/** A quick test for the usual case: each run of lanes that want one word has a bank of its own. */
static inline bool is_plainly_conflict_free(const uint64_t *addresses, unsigned count)
{
    uint64_t banks = 0, runs = 1;

    for (unsigned i = 0; i < count; i++)
        banks |= (uint64_t)1 << ((addresses[i] / BANK_BYTES) % BANKS);
    for (unsigned i = 1; i < count; i++)
        runs += (addresses[i] ^ addresses[i - 1]) / BANK_BYTES != 0;
    return (uint64_t)__builtin_popcountll(banks) == runs;
}

SIMD_FUNCTION static sim_cost shared_cost(const sim_request *r)
{
    unsigned group_size = r->bytes <= BANK_BYTES ? WARP_SIZE : BANKS * BANK_BYTES / r->bytes;
    sim_cost cost = {0};

    if (group_size < WARP_SIZE && r->is_load && (partners_agree(r, 1) || partners_agree(r, 2)))
        group_size *= 2;
    for (unsigned first = 0; first < WARP_SIZE; first += group_size) {
        const lanes group = r->active & ((lanes)low_bits(group_size) << first);

        if (group == 0)
            continue;
        cost.spent += is_plainly_conflict_free(&r->addresses[first], group_size)
                          ? 1
                          : wavefronts_of(r, group);
        cost.needed++;
    }
    return cost;
}

sim_cost cost_of(const sim_request *r)
{
    return r->is_shared ? shared_cost(r) : global_cost(r);
}

/**
 * The lanes whose 16 bytes travel from L2 into shared memory together with `leader`'s. They read
 * its line of global memory and write its line of shared memory. If they all flip the same bits of
 * their addresses, as in a swizzle, they all travel together. Otherwise only those do that keep
 * their distance from the leader.
 */
static lanes piece_of(const sim_request *from, const sim_request *to, unsigned leader)
{
    lanes in_both_lines = 0, swizzled = 0, shifted = 0;

    FOR_LANES (lane, from->active) {
        const uint64_t read_bits = from->addresses[lane] ^ from->addresses[leader];
        const uint64_t written_bits = to->addresses[lane] ^ to->addresses[leader];

        if (read_bits >= LINE_BYTES || written_bits >= LINE_BYTES)
            continue;
        in_both_lines |= 1U << lane;
        if (read_bits == written_bits)
            swizzled |= 1U << lane;
        if (to->addresses[lane] - from->addresses[lane] ==
            to->addresses[leader] - from->addresses[leader])
            shifted |= 1U << lane;
    }
    return swizzled == in_both_lines ? swizzled : shifted;
}

copy_cost cost_of_copy(const sim_request *from, const sim_request *to)
{
    enum { BYPASSING_BYTES = 16, LINES_AT_ONCE = 4 };
    copy_cost cost = {0};

    if (to->bytes < BYPASSING_BYTES) {
        const sim_cost read = global_cost(from), written = shared_cost(to);
        const unsigned rounds = (read.lines + LINES_AT_ONCE - 1) / LINES_AT_ONCE;

        return (copy_cost){read.spent,
                           {read.lines > written.spent ? read.lines : written.spent,
                            rounds > written.needed ? rounds : written.needed}};
    }

    sim_request piece = *from;
    for (lanes left = from->active; left != 0; left &= ~piece.active) {
        piece.active = piece_of(from, to, first_lane(left)) & left;
        cost.sectors += global_cost(&piece).spent;
        cost.shared.needed = ++cost.shared.spent;
    }
    return cost;
}
