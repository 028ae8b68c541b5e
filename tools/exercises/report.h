/**
 * @file
 * Exercises and their grades, for people and for spreadsheets.
 */
#ifndef TOOLS_EXERCISES_REPORT_H
#define TOOLS_EXERCISES_REPORT_H

#include "exercises/submission.h"
#include "host/csv_table.h"

/** What it takes to pass. Each line starts with `prefix`. */
void report_rules(FILE *to, const char *prefix, const exercise *e);

/** All that is known about one file, for its author. */
void report_in_full(FILE *to, const submission *s);

/** One line. */
void report_briefly(const submission *s);

/** `seed` is the run's first. A file that is wrong with a later one gets that. */
void report_as_row(csv_table *rows, const submission *s, uint64_t seed);

#endif
