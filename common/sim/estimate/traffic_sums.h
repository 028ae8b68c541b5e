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
    uint64_t lowest, highest;
    double partial_bytes;            /**< Of sectors that were written only in part. */
    reuses l2_lines[NEIGHBOURHOODS]; /**< Like an instruction's `l2_bytes`. */
    bool has_atomics;
    double block_bytes; /**< What each block has touched, added up. */
} array_use;

/** One instruction's accesses, over the whole sample. */
typedef struct {
    size_t array;                           /**< The last that it has touched. */
    double requests;                        /**< To global memory. */
    double cycles;                          /**< Of L1, where the counters do not have them. */
    double constant_pieces, constant_turns; /**< For a warp, and for each of its addresses. */
    reuses waits;                    /**< Requests, by when L1 last had all of their lines ready. */
    reuses read_lines, read_sectors; /**< By when the block last used them. */
    double written_lines, written_sectors;
    double atomic_turns;
    /** What DRAM could have moved in the time that it loses on parts of lines. Like `l2_bytes`. */
    double idle_bytes[NEIGHBOURHOODS];
    double local_requests, local_lines, local_sectors;
    bool is_local_store;
    bool is_combined;       /**< An atomic whose lanes' values the compiler adds up first. */
    bool is_for_whole_warp; /**< The compiler knows that all lanes come with one address. */
    bool has_fixed_address;
    /** Bytes, by when any block last used them: of blocks without their neighbours, and with. */
    reuses l2_bytes[NEIGHBOURHOODS];
} instruction_traffic;

typedef struct {
    instruction_traffic **by_pc; /**< NULL where there was no access. */
    array_use *arrays;
    size_t array_count;
    reuses l1_lines;
    double blocks[NEIGHBOURHOODS], time[NEIGHBOURHOODS]; /**< Like `l2_bytes`. */
    atomic_load atomics;
    uint64_t lowest_local, end_of_local; /**< Of the addresses that threads have used there. */
    bool reaches_the_host;
} traffic;

#endif
