/**
 * @file
 * A reader's results beside the recorded ones.
 *
 * Rows are matched by the columns that name their problem. Counts and verdicts must be equal.
 * Ratios are compared in place of times, so that another card has a chance to agree.
 */
#ifndef TOOLS_CROSSCHECK_RECORD_H
#define TOOLS_CROSSCHECK_RECORD_H

#include "host/csv_table.h"

typedef struct {
    size_t ratios, close_ratios;
    size_t counts, equal_counts;
    size_t verdicts, equal_verdicts;
    size_t missing; /**< Rows of the record that have no measurement at all. */
} comparison;

/**
 * Prints each ratio beside its record, each count or verdict that differs, and each row that is
 * missing. Adds them up.
 */
void record_compare(FILE *to, const csv_table *measured, const csv_table *recorded,
                    comparison *sum);

#endif
