/**
 * @file
 * The counters of a series of launches, as the simulator, Nsight Compute or the record has them.
 *
 * All three are read into the same rows, one for each launch, which agreement.h can then compare.
 */
#ifndef TOOLS_CROSSCHECK_LAUNCH_TABLE_H
#define TOOLS_CROSSCHECK_LAUNCH_TABLE_H

#include "host/text.h"
#include "sim/public/counts.h"

/** The counters that a card has too. */
enum { COMPARED_COUNT = 4 };
extern const counter compared_counters[COMPARED_COUNT];

typedef struct {
    const char *program, *kernel;
    const char *source; /**< The kernel's file and line, where the simulator gave the row. */
    counts counts;
    /** What Nsight Compute works out from the addresses, apart from the hardware's counter. */
    uint64_t address_wavefronts;
} launch_row;

typedef struct {
    launch_row *rows;
    size_t count;
} launch_table;

/** Each runs the program of that name in `folder`, and appends its launches. */
void launch_table_simulate(launch_table *table, const char *folder, const char *program);
void launch_table_profile(launch_table *table, const char *folder, const char *program);

/** Appends the rows of a record. */
void launch_table_read(launch_table *table, const char *csv);

/** Writes it as a record. */
void launch_table_write(const launch_table *table, const char *csv);

#endif
