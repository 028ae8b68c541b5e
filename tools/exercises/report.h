/**
 * @file
 * Exercises and their grades, for people and for spreadsheets.
 */
#ifndef TOOLS_EXERCISES_REPORT_H
#define TOOLS_EXERCISES_REPORT_H

#include "exercises/submission.h"
#include "host/csv_table.h"

/** Prints what it takes to pass the exercise. Each line starts with `prefix`. */
void report_rules(FILE *to, const char *prefix, const exercise *e);

/** Prints all that is known about one submission, for its author. */
void report_in_full(FILE *to, const submission *s);

/** Prints the verdict and its reason as one line of standard output. */
void report_briefly(const submission *s);

/** The word for an outcome in the CSV column `cause`. Empty for a pass. */
const char *report_cause(outcome which);

/** The verdict in a few words, for the submission's author. */
const char *report_verdict(const submission *s);

/** Adds a row. Its seed is the one that made the submission fail or, if none did, `seed`. */
void report_as_row(csv_table *rows, const submission *s, uint64_t seed);

#endif
