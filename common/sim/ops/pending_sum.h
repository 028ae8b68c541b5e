/**
 * @file
 * How a register holds a sum of `wgmma` that has not arrived yet.
 *
 * PTX's registers are virtual, and the compiler copies the sums from one to another while a `wgmma`
 * is under way. So the sum's state must travel with its value. A register has 64 bits here, and a
 * `mov` copies all of them. The upper 32 keep the sum until the wait. The lower 32, which are all
 * that other instructions see, hold a NaN with the number of the sum's group.
 */
#ifndef SIM_OPS_PENDING_SUM_H
#define SIM_OPS_PENDING_SUM_H

#include "sim/machine/state.h"

/** A NaN as a float and as two halves, with room for the lowest bits of a group's number. */
enum { PENDING_MARK = 0x7ff57e00, PENDING_GROUP_MASK = 0x1ff };

static inline uint64_t pending_sum(uint64_t bits, unsigned group)
{
    return bits << 32 | PENDING_MARK | (group & PENDING_GROUP_MASK);
}

/** A `wgmma` writes all lanes, so two of them suffice to tell. */
static inline bool holds_pending_sum(const warp_register r)
{
    return ((uint32_t)r[0] & ~PENDING_GROUP_MASK) == PENDING_MARK &&
           (uint32_t)r[WARP_SIZE - 1] == (uint32_t)r[0];
}

/** How many groups have been committed since the sum's `wgmma`. 0 if not even its own has. */
static inline unsigned pending_age(const warp_register r, unsigned groups_committed)
{
    return (groups_committed - (unsigned)r[0]) & PENDING_GROUP_MASK;
}

/** The lane's value once all sums have arrived. */
static inline uint64_t arrived_value(const warp_register r, unsigned lane)
{
    return holds_pending_sum(r) ? r[lane] >> 32 : r[lane];
}

#endif
