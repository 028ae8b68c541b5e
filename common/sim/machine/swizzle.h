/**
 * @file
 * The swizzles of TMA and `wgmma` (PTX manual, "Swizzling Modes").
 *
 * Shared memory is seen as lines of 128 bytes. A swizzle of 32, 64 or 128 bytes takes the lowest 1,
 * 2 or 3 bits of a line's number, and flips those bits in the number of each chunk of the line. The
 * pattern goes by the address alone, and repeats after 256, 512 or 1024 bytes.
 */
#ifndef SIM_MACHINE_SWIZZLE_H
#define SIM_MACHINE_SWIZZLE_H

#include "sim/machine/async_work.h"

enum { SWIZZLE_LINE_BYTES = 128, SWIZZLE_ROWS = 8 };

/** The bytes after which the pattern repeats. */
static inline unsigned swizzle_period(unsigned swizzle_bytes)
{
    return SWIZZLE_ROWS * swizzle_bytes;
}

/** Where the swizzle puts `address`, if its pattern starts at line `first_line`. */
static inline uint64_t swizzled(uint64_t address, unsigned swizzle_bytes, unsigned first_line)
{
    const uint64_t mask = swizzle_bytes > 0 ? swizzle_bytes / CHUNK_BYTES - 1 : 0;

    return address ^ ((address / SWIZZLE_LINE_BYTES - first_line) & mask) * CHUNK_BYTES;
}

/** Reports a swizzled tile at the generic `address`, unless its pattern is sure to start there. */
void swizzle_check_alignment(const warp *w, const instruction *in, unsigned lane, uint64_t address,
                             unsigned swizzle_bytes);

#endif
