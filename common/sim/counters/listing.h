/**
 * @file
 * A profile, for people and for spreadsheets.
 */
#ifndef SIM_COUNTERS_LISTING_H
#define SIM_COUNTERS_LISTING_H

#include "host/grouping.h"
#include "sim/counters/profile.h"

/** A table with a row for each group. */
void listing_print(FILE *to, const profile *p, grouping by);

/** Draws the line's worst request: which lane hit which sector or bank. */
void listing_draw(FILE *to, const waste *line);

/** A row for each launch of the ::profile, in order. Suits output_write(). */
void listing_put_csv(FILE *csv, const void *p);

#endif
