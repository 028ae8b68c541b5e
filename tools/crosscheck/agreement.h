/**
 * @file
 * How far the simulator's counters agree with a card's.
 *
 * Both ran the same launches in the same order, so their tables are walked side by side, and the
 * launches of one kernel are judged together.
 */
#ifndef TOOLS_CROSSCHECK_AGREEMENT_H
#define TOOLS_CROSSCHECK_AGREEMENT_H

#include "crosscheck/launch_table.h"

typedef struct {
    size_t kernels, agreeing;
    const char *misses; /**< The files of the other kernels, each followed by a space. */
} share;

/**
 * The hardware also counts wavefronts that are repeated because global loads got in their way. The
 * more a kernel overlaps the two, the more there are, and no count from addresses has them.
 */
typedef struct {
    share hardware;     /**< Of all kernels, by the hardware's counters. */
    share early;        /**< The same, of the probes and days 15 to 17, which overlap little. */
    share by_addresses; /**< Of all kernels, with those repeats taken off. */
} agreement;

/**
 * A kernel agrees if all its launches do. Prints those that do not, even by their addresses. Ends
 * the program if the two tables are not of the same launches.
 */
agreement compare_launches(const launch_table *simulated, const launch_table *measured);

/** Whether 95% of `early` and of `by_addresses` agree. */
bool is_good_enough(const agreement *a);

#endif
