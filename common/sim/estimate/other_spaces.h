/**
 * @file
 * What an access costs that is not aimed at global memory, beyond what the counters know of it.
 */
#ifndef SIM_ESTIMATE_OTHER_SPACES_H
#define SIM_ESTIMATE_OTHER_SPACES_H

#include "sim/estimate/traffic_sums.h"
#include "sim/machine/events.h"

/** Sets the fields that follow from the instruction alone, before its first access. */
void classify_access(instruction_traffic *sums, const program *p, const instruction *in);

/** For lanes that aim at constant, local or shared memory. */
void note_other_space(traffic *seen, instruction_traffic *sums, const warp_access *a,
                      const extent *e, lanes members);

#endif
