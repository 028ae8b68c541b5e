#include "sim/counters/access_cost.h"

/** Sorts the active lanes' addresses. They mostly come in order, which suits an insertion sort. */
static unsigned sorted_addresses(const request *r, lanes these, row sorted)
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

static request_cost global_cost(const request *r)
{
    row sorted;
    const unsigned count = sorted_addresses(r, r->active, sorted);
    unsigned elements = 1, sectors = 1, lines = 1;

    for (unsigned i = 1; i < count; i++) {
        const uint64_t differing_bits = sorted[i] ^ sorted[i - 1];

        elements += differing_bits != 0;
        sectors += differing_bits >= SECTOR_BYTES;
        lines += differing_bits >= LINE_BYTES;
    }
    return (request_cost){sectors, (elements * r->bytes + SECTOR_BYTES - 1) / SECTOR_BYTES, lines};
}

static bool partners_agree(const request *r, unsigned distance)
{
    FOR_LANES (lane, r->active)
        if ((r->active >> (lane ^ distance) & 1) &&
            r->addresses[lane] != r->addresses[lane ^ distance])
            return false;
    return true;
}

/** Each bank serves one word at a time, to as many lanes as want that word. */
static unsigned wavefronts_of(const request *r, lanes group)
{
    uint8_t words_in_bank[BANKS] = {0};
    unsigned most = 0;
    row sorted;
    const unsigned count = sorted_addresses(r, group, sorted);

    // Wide accesses are aligned, so those that share their first bank share all of theirs.
    for (unsigned i = 0; i < count; i++) {
        const uint64_t word = sorted[i] / BANK_BYTES;

        if ((i == 0 || word != sorted[i - 1] / BANK_BYTES) && ++words_in_bank[word % BANKS] > most)
            most++;
    }
    return most;
}

static request_cost shared_cost(const request *r)
{
    unsigned group_size = r->bytes <= BANK_BYTES ? WARP_SIZE : BANKS * BANK_BYTES / r->bytes;
    request_cost cost = {0};

    if (group_size < WARP_SIZE && r->is_load && (partners_agree(r, 1) || partners_agree(r, 2)))
        group_size *= 2;
    for (unsigned first = 0; first < WARP_SIZE; first += group_size) {
        const lanes group = r->active & (lanes)low_bits(group_size) << first;

        cost.spent += wavefronts_of(r, group);
        cost.needed += group != 0;
    }
    return cost;
}

request_cost cost_of(const request *r)
{
    return r->is_shared ? shared_cost(r) : global_cost(r);
}
