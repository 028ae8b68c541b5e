/**
 * @file
 * What a goal can put a bound on: the simulator's counters, and a few figures that follow from
 * them. docs/exercises.md defines these.
 */
#ifndef TOOLS_EXERCISES_MEASURE_H
#define TOOLS_EXERCISES_MEASURE_H

#include "sim/public/counts.h"

/** A ::counter, or one of those below. */
typedef int measure;

enum {
    THREADS = COUNTER_COUNT,
    INSTRUCTIONS_PER_WARP,
    BARRIERS_PER_BLOCK,
    FLOAT_ADDITIONS,
    SHUFFLES,
    COPIED_BYTES,
    BUSIEST_WARP,
    MATRIX_PRODUCTS,
    UPLOADED_BYTES,
    DOWNLOADED_BYTES,
    MOVED_BYTES,
    INSTRUCTIONS,
    MEASURE_COUNT,
};

/** The measure's name in a goal, which is also its CSV column. */
static inline const char *measure_name(measure which)
{
    static const char *const names[] = {
        "threads",        "instructions_per_warp", "barriers_per_block", "float_additions",
        "shuffles",       "copied_bytes",          "busiest_warp",       "matrix_products",
        "uploaded_bytes", "downloaded_bytes",      "moved_bytes",        "instructions"};

    return which < COUNTER_COUNT ? counter_name(which) : names[which - COUNTER_COUNT];
}

#endif
