/**
 * @file
 * What is added up about a sample's accesses, for each instruction and each array.
 */
#ifndef SIM_ESTIMATE_TRAFFIC_SUMS_H
#define SIM_ESTIMATE_TRAFFIC_SUMS_H

#include "sim/estimate/atomics.h"
#include "sim/estimate/reuse.h"
#include "sim/machine/heap.h"

/**
 * Whether a block's neighbours in the grid were sampled before it. Only then does the block find in
 * L2 what it would on a card, so the sums about L2 are kept apart for the two cases.
 */
typedef enum { WITHOUT_NEIGHBOURS, WITH_NEIGHBOURS, NEIGHBOURHOODS } neighbourhood;

/** The part of an allocation that the sample has touched. */
typedef struct {
    const allocation *allocation;
    uint64_t lowest, highest;        /**< Line numbers. */
    double partial_bytes;            /**< Of sectors that were written only in part. */
    reuses l2_lines[NEIGHBOURHOODS]; /**< Uses of lines, by the time since any block's last use. */
    bool has_atomics;
    double block_bytes; /**< What each block has touched, added up. */
} array_use;

/** One instruction's accesses, over the whole sample. */
typedef struct {
    size_t array;    /**< The index in `arrays` of the last array that it touched. */
    double requests; /**< To global memory. */
    double cycles;   /**< L1's cycles, besides the shared wavefronts that the counters have. */
    /** 8-byte reads of constant memory: those for a whole warp, and one for each address. */
    double constant_pieces, constant_turns;
    reuses waits; /**< Requests, by the longest reuse interval in L1 among their lines. */
    reuses read_lines, read_sectors; /**< By the time since the block's last use. */
    double written_lines, written_sectors;
    double atomic_turns;
    /** The time that DRAM loses on partly used lines, as the bytes that it could have moved. */
    double idle_bytes[NEIGHBOURHOODS];
    double local_requests, local_lines, local_sectors;
    bool is_local_store, is_bulk;
    /** An atomic that the compiler reduces within the warp, so that one lane makes it. */
    bool is_combined;
    bool is_for_whole_warp; /**< The compiler knows that all lanes come with one address. */
    bool has_fixed_address;
    /** Bytes, by the time since any block's last use. */
    reuses l2_bytes[NEIGHBOURHOODS];
} instruction_traffic;

typedef struct {
    instruction_traffic **by_pc; /**< NULL where there was no access. */
    array_use *arrays;
    size_t array_count;
    reuses l1_lines;
    /** The sampled blocks, and the sum of their times in the sense of reuse.h. */
    double blocks[NEIGHBOURHOODS], time[NEIGHBOURHOODS];
    atomic_load atomics;
    /** The range of local addresses that threads have used. */
    uint64_t lowest_local, end_of_local;
    bool reaches_the_host;
} traffic;

#endif
