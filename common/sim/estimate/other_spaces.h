/**
 * @file
 * What accesses to constant, local and shared memory cost, beyond the wavefronts that are counted.
 */
#ifndef SIM_ESTIMATE_OTHER_SPACES_H
#define SIM_ESTIMATE_OTHER_SPACES_H

#include "sim/estimate/traffic_sums.h"
#include "sim/machine/events.h"

/** Sets the fields that follow from the instruction alone, before its first access. */
void classify_access(instruction_traffic *sums, const program *p, const instruction *in);

/** Adds the access of the lanes `members`, which lies in constant, local or shared memory. */
void note_other_space(traffic *seen, instruction_traffic *sums, const warp_access *a,
                      const extent *e, lanes members);

#endif
