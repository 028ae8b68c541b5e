/**
 * @file
 * How far the simulator's counters agree with a card's.
 */
#ifndef TOOLS_AGREEMENT_H
#define TOOLS_AGREEMENT_H

#include "launch_table.h"

typedef struct {
    size_t kernels, agreeing;
    message misses; /**< The other kernels' names, each followed by a space. */
} agreement;

/**
 * A kernel agrees if all its launches do. Prints those that do not.  Ends the program if
 * the two tables are not of the same launches.
 */
agreement compare_launches(const launch_table *simulated, const launch_table *measured);

#endif
