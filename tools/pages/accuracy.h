/**
 * @file
 * How far estimates lie from measured times, in rows like those of `docs/results/estimates.csv`.
 *
 * An estimate's *error* is its distance from the time, as a share of the time. A row that has no
 * estimate counts as a miss by any measure.
 */
#ifndef TOOLS_PAGES_ACCURACY_H
#define TOOLS_PAGES_ACCURACY_H

#include "host/csv_table.h"

/**
 * A Markdown table, with a line for each card and set. Returns whether each line has a median
 * error of at most 20%, three in four within 30%, 95% within a factor of two, and 95% of its pairs
 * in the right order. A *pair* is two neighbouring steps, at one shape, whose times differ by 30%.
 */
bool accuracy_print(FILE *to, const csv_table *rows);

/** A line for each row whose error is over 30%. */
void accuracy_print_misses(FILE *to, const csv_table *rows);

#endif
