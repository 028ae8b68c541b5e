/**
 * @file
 * A CSV file in memory, whose columns are found by name.
 */
#ifndef TOOLS_SHEET_H
#define TOOLS_SHEET_H

#include "host/text.h"

#include <stdio.h>

typedef struct {
    char **cells; /**< One for each column that the sheet had when it was last set. */
    size_t count;
} sheet_row;

typedef struct {
    sheet_row names;
    sheet_row *rows;
    size_t count;
} sheet;

/** Appends a file's rows, and the columns that are new. False if it cannot be opened. */
bool sheet_read(sheet *s, const char *csv);

/** For output_write(). */
void sheet_put(FILE *csv, const void *s);

/** Returns the new row's number. */
size_t sheet_add_row(sheet *s);

void sheet_set(sheet *s, size_t row, const char *column, const char *text);

/** Empty where there is nothing. */
const char *sheet_text(const sheet *s, size_t row, const char *column);

/** NaN where there is none. Separators of thousands are allowed. */
double sheet_number(const sheet *s, size_t row, const char *column);

void sheet_free(sheet *s);

#endif
