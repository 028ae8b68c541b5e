/**
 * @file
 * How many of the blocks that run at once load the same tile with TMA.
 *
 * Persistent blocks run so long that a sample has only a few, and those cannot show what all the
 * others bring into L2. So every cluster is run once more, but only as far as its first loads.
 */
#ifndef SIM_ESTIMATE_SHARING_H
#define SIM_ESTIMATE_SHARING_H

#include "sim/machine/state.h"

/** Sets the `sharers` of a sampled launch that has ended, if all its blocks run at once. */
void sharing_measure(launch *l);

#endif
