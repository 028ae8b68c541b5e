/**
 * @file
 * A *probe*: a run at a size that is far too large to simulate, which computes nothing.
 *
 * Point a device's setting `probe` at a ::sim_probe before the arrays are allocated. Arrays on the
 * device are then *hollow*: they take no memory, loads give zeros, and stores are dropped. Of each
 * launch only a few blocks run, from the whole of its grid. That finds a launch that the card would
 * refuse and an index that overflows, and a race in shared memory. It also shows how far into each
 * array the program reaches.
 */
#ifndef SIM_PUBLIC_PROBE_H
#define SIM_PUBLIC_PROBE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SIM_MAX_PROBED_ARRAYS = 64 };

/** How far into an array the accesses of one sort have gone. */
typedef struct {
    size_t end;     /**< The byte after the highest one touched. 0 if there was no such access. */
    bool is_unsure; /**< Too few sampled blocks made such accesses to speak for the rest. */
    /**
     * Some launch's blocks have not gone through the array in the order of their numbers, so a
     * block that the sample has left out may reach further than the last block.
     */
    bool is_unordered;
    /** Of the stretches that single launches cover: the highest start, and the lowest end. */
    size_t latest_start, earliest_end;
} sim_reach;

typedef struct {
    uint64_t address;
    size_t bytes;
    const char *name;
    /** The caller sets this for an array that is meant to hold zeros until it is written. */
    bool is_input;
    bool is_hollow;
    sim_reach read;    /**< By kernels and copies. */
    sim_reach written; /**< By kernels that also read from global memory. */
    sim_reach filled;  /**< By other kernels, and by copies and memsets. */
    size_t copied_end; /**< How far copies alone have read. */
} sim_probed_array;

typedef struct {
    unsigned blocks;           /**< How many blocks that touch memory to run of each launch. */
    uint64_t steps_for_launch; /**< After so many steps, a launch starts no further block. */
    uint64_t steps_left;       /**< For all launches together. */

    /** The caller may add arrays by their `address`. Others are added as they are touched. */
    sim_probed_array arrays[SIM_MAX_PROBED_ARRAYS];
    size_t array_count;
    /**
     * The steps have run out, or a block's path depended on values that were not computed. Later
     * launches are only held to the card's limits, and the arrays' reaches mean nothing.
     */
    bool has_given_up;
    bool has_short_sample; /**< A launch has run fewer blocks than were asked for. */
    /** The host may have seen values that were not computed, so its next steps prove nothing. */
    bool has_misled_host;
} sim_probe;

#endif
