/**
 * @file
 * The measured times in `docs/results/`, to set estimates beside. No estimate uses them.
 */
#ifndef TOOLS_RECORDS_RECORDED_TIMES_H
#define TOOLS_RECORDS_RECORDED_TIMES_H

#include "driver/result.h"
#include "host/csv_table.h"
#include "toolchain/folders.h"

/** Where that card's results are. */
const char *recorded_folder(estimate_card which);

/**
 * The recorded card whose ratios a reader's should be nearer to. A ratio to a copy depends on how
 * fast the memory is beside the SMs, and not on the card's size.
 */
estimate_card nearer_recorded_card(double bytes_per_sm_clock);

/** Each problem of a step or an ordinary kernel that was timed on that card, once, in the order of
 * the record. */
csv_table recorded_times(estimate_card which);

/** NaN if the record does not have the row's problem. */
double recorded_time_of(const csv_table *times, const result *r);

#endif
