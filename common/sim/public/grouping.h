/**
 * @file
 * The ways to list counters: the values of `--by`.
 */
#ifndef SIM_PUBLIC_GROUPING_H
#define SIM_PUBLIC_GROUPING_H

typedef enum {
    BY_KERNEL,
    BY_LAUNCH,
    BY_LINE,
    BY_INSTRUCTION,
    BY_INTERVAL,
    GROUPING_COUNT
} grouping;

const char *grouping_name(grouping by);

/** Ends the program if there is none of that name. */
grouping grouping_named(const char *name);

#endif
