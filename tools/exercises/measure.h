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
    LOCAL_BYTES,
    GLOBAL_BYTES,
    CONSTANT_BYTES,
    EARLY_ADDITIONS,
    ASYNC_COPIES,
    REGISTER_HANDOVERS,
    // The measures from here on describe a design, and do not grow with the problem.
    SHARED_BYTES,
    REGISTERS,
    BLOCK_THREADS,
    BLOCK_DIMENSIONS,
    GRID_DIMENSIONS,
    BLOCKS,
    BULK_BYTES_IN_FLIGHT,
    PRODUCTS_IN_FLIGHT,
    LOADS_IN_FLIGHT,
    OVERLAP_PERCENT,
    BUSY_PERCENT,
    IDLE_BARRIERS,
    MEASURE_COUNT,
};

/** The measure's name in a goal, which is also its CSV column. */
static inline const char *measure_name(measure which)
{
    static const char *const names[] = {"threads",
                                        "instructions_per_warp",
                                        "barriers_per_block",
                                        "float_additions",
                                        "shuffles",
                                        "copied_bytes",
                                        "busiest_warp",
                                        "matrix_products",
                                        "uploaded_bytes",
                                        "downloaded_bytes",
                                        "moved_bytes",
                                        "instructions",
                                        "local_bytes",
                                        "global_bytes",
                                        "constant_bytes",
                                        "early_additions",
                                        "async_copies",
                                        "register_handovers",
                                        "shared_bytes",
                                        "registers",
                                        "block_threads",
                                        "block_dimensions",
                                        "grid_dimensions",
                                        "blocks",
                                        "bulk_bytes_in_flight",
                                        "products_in_flight",
                                        "loads_in_flight",
                                        "overlap_percent",
                                        "busy_percent",
                                        "idle_barriers"};

    return which < COUNTER_COUNT ? counter_name(which) : names[which - COUNTER_COUNT];
}

/** Whether a goal's bound on the measure is scaled with the number of elements. */
static inline bool grows_with_size(measure which)
{
    return which < SHARED_BYTES && which != LAUNCHES && which != BARRIERS_PER_BLOCK;
}

#endif
