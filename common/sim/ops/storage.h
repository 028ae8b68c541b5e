/**
 * @file
 * Lets registers that are never needed at the same time share a place.
 *
 * PTX gives every value a new register, so an unrolled kernel has thousands, of 256 bytes each in
 * every warp. A block's registers would not fit in the host's caches. But most are *temporaries*:
 * they are set and used up within one straight stretch of code, and their place can then go to the
 * next. Warps run one at a time, so a temporary that is never live while its warp waits needs only
 * one place for all warps, and so does a constant.
 */
#ifndef SIM_OPS_STORAGE_H
#define SIM_OPS_STORAGE_H

#include "sim/machine/instruction.h"

/** Sets `places` and their two counts in a program that has been decoded. */
void storage_assign(program *p);

#endif
