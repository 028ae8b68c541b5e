#include "sim/observers/counters/lane_map.h"

#include "sim/observers/counters/access_cost.h"

/** How many distinct pieces of `piece_bytes` the `rivals` touch below the piece of `lane`. */
static unsigned rank_of(const sim_request *r, unsigned lane, lanes rivals, unsigned piece_bytes)
{
    lanes counted = 0;

    FOR_LANES (other, rivals) {
        bool is_new = r->addresses[other] / piece_bytes < r->addresses[lane] / piece_bytes;

        FOR_LANES (earlier, counted)
            is_new &= r->addresses[earlier] / piece_bytes != r->addresses[other] / piece_bytes;
        counted |= (lanes)is_new << other;
    }
    return lane_count(counted);
}

unsigned bank_of(const sim_request *r, unsigned lane)
{
    return r->addresses[lane] / BANK_BYTES % BANKS;
}

unsigned word_in_bank(const sim_request *r, unsigned lane)
{
    lanes same_bank = 0;

    FOR_LANES (other, r->active)
        same_bank |= (lanes)(bank_of(r, other) == bank_of(r, lane)) << other;
    return rank_of(r, lane, same_bank, BANK_BYTES);
}

unsigned sector_of(const sim_request *r, unsigned lane)
{
    return rank_of(r, lane, r->active, SECTOR_BYTES);
}

unsigned line_of(const sim_request *r, unsigned lane)
{
    return rank_of(r, lane, r->active, LINE_BYTES);
}
