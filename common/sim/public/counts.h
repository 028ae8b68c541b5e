/**
 * @file
 * The counters that the simulator keeps. docs/simulator.md defines them.
 */
#ifndef SIM_PUBLIC_COUNTS_H
#define SIM_PUBLIC_COUNTS_H

#include "host/csv_table.h"

#include <stdint.h>

typedef enum {
    GLOBAL_REQUESTS,
    GLOBAL_LINES,
    GLOBAL_SECTORS,
    SHARED_WAVEFRONTS,
    BANK_CONFLICTS,
    LANE_SLOTS,
    DIVERGENT_BRANCHES,
    ATOMICS,
    BARRIERS,
    ACTIVE_LANES,
    SHARED_REQUESTS,
    LAUNCHES,
    SHARED_ATOMICS,
    GLOBAL_ATOMICS,
    BULK_COPIES,
    BULK_READ_BYTES,
    BULK_WRITTEN_BYTES,
    WGMMAS,
    WGMMA_SHARED_BYTES,
    COUNTER_COUNT,
} counter;

typedef struct {
    uint64_t of[COUNTER_COUNT];
} counts;

/** A set of counters, one bit each. */
typedef unsigned counter_set;

#define COUNTER(name) (1U << (name))
#define ALL_COUNTERS (COUNTER(COUNTER_COUNT) - 1)
#define BULK_COUNTERS \
    (COUNTER(BULK_COPIES) | COUNTER(BULK_READ_BYTES) | COUNTER(BULK_WRITTEN_BYTES))
#define WGMMA_COUNTERS (COUNTER(WGMMAS) | COUNTER(WGMMA_SHARED_BYTES))
#define ATOMICS_BY_SPACE (COUNTER(SHARED_ATOMICS) | COUNTER(GLOBAL_ATOMICS))

/** The counter's CSV column, such as `global_sectors`. */
const char *counter_name(counter which);

/** The counter's heading in a table, such as "sectors". */
const char *counter_heading(counter which);

void counts_add(counts *sum, const counts *more);

/** Sets a column for each counter. If `c` is NULL, they are left empty. */
void counts_set_in_row(csv_table *rows, size_t row, const counts *c);

/** Prints the `shown` counters as columns of a table, or their headings if `c` is NULL. */
void counts_print(FILE *to, const counts *c, counter_set shown);

#endif
