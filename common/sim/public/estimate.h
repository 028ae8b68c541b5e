/**
 * @file
 * What an estimate of a time consists of. docs/estimate.md says how the simulator makes one.
 */
#ifndef SIM_PUBLIC_ESTIMATE_H
#define SIM_PUBLIC_ESTIMATE_H

#include "host/csv_table.h"

#include <stdio.h>

/** The cards for which there are estimates. */
typedef enum { NO_ESTIMATE, ESTIMATE_FOR_H100, ESTIMATE_FOR_H200, ESTIMATE_CARDS } estimate_card;

/** The compute capability of both cards. */
enum { ESTIMATE_ARCH = 90 };

/** What may bound a launch's time. */
typedef enum {
    // Each SM has these parts for itself.
    BY_L1,
    BY_CONSTANT_CACHE,
    BY_ISSUE,
    BY_INTEGER_PIPE,
    BY_FLOAT64_PIPE,
    BY_SPECIAL_PIPE,
    BY_TENSOR_CORES,
    // All SMs share these.
    BY_L2,
    BY_DRAM,
    BY_ATOMICS,
    BY_STARTING_BLOCKS,
    // These are waits, and no parts of the card.
    BY_LATENCY,
    BY_THE_LAUNCH,
    BOTTLENECK_COUNT,
} bottleneck;

/** The bottlenecks below `SM_PARTS` are parts of an SM, and those below `PARTS` of the card. */
#define SM_PARTS BY_L2
#define PARTS BY_LATENCY

/** The estimate of one launch, or of several that follow each other. */
typedef struct {
    double time_us; /**< 0 if there is no estimate. */
    double dram_bytes;
    bottleneck bound;
} estimate;

/** As `--card` takes it: "h100". */
const char *estimate_card_option(estimate_card which);

/** "H100". */
const char *estimate_card_name(estimate_card which);

/** Ends the program if `--card` takes no such name. */
estimate_card estimate_card_named(const char *option);

/** The card chosen after one more option: `--card name`, or `--estimate` if `name` is NULL. */
estimate_card estimate_card_after(estimate_card so_far, const char *name);

/**
 * The architecture to build for: the card's for an estimate, else `asked`. Ends the program if the
 * two conflict.
 */
int estimate_arch(estimate_card which, int asked);

/** For the CSV column `bound`: "l1". */
const char *bottleneck_name(bottleneck which);

/** For people: "L1 and shared memory". */
const char *bottleneck_title(bottleneck which);

/** A sentence that says how far an estimate can be trusted. */
const char *estimate_caveat(void);

/** The columns `estimate_us`, `bound` and `dram_bytes`. */
void estimate_set_in_row(csv_table *rows, size_t row, const estimate *e);

#endif
