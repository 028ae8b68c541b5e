/**
 * @file
 * A CSV file, as RFC 4180 has it, in memory, whose columns are found by name.
 *
 * Every cell is text. Setting a column that is not there adds it, and reading one gives an empty
 * text or NaN. So files of different releases, with different columns, can be compared.
 */
#ifndef HOST_CSV_TABLE_H
#define HOST_CSV_TABLE_H

#include "host/text.h"

#include <stdio.h>

typedef struct {
    const char **cells; /**< May be shorter than the table is wide. Missing cells are empty. */
    size_t count;
} csv_table_row;

typedef struct {
    csv_table_row names;
    csv_table_row *rows;
    size_t count;
} csv_table;

/** Appends a file's rows, and the columns that are new. False if it cannot be opened. */
bool csv_table_read(csv_table *s, const char *csv);

/** The same from a stream, in which `separator` stands between the cells. */
void csv_table_parse(csv_table *s, FILE *file, char separator);

/** Writes the table with output_write(), as UTF-8. A spreadsheet takes no cell for a formula. */
void csv_table_write(const csv_table *s, const char *path);

/** Returns the new row's number. */
size_t csv_table_add_row(csv_table *s);

/** As the `row` of csv_table_set(): only adds the column, so that an empty table has a header. */
#define CSV_NO_ROW ((size_t)-1)

/** `text` may be NULL, for an empty cell. */
void csv_table_set(csv_table *s, size_t row, const char *column, const char *text);

/** `pattern` is for one `double`. A number that is not finite leaves the cell empty. */
void csv_table_set_number(csv_table *s, size_t row, const char *column, const char *pattern,
                          double number);

/** A cell's text. Empty if the cell is not set, or the table has no such column. */
const char *csv_table_text(const csv_table *s, size_t row, const char *column);

/** A cell's number, or NaN if it holds none. Commas between thousands are allowed. */
double csv_table_number(const csv_table *s, size_t row, const char *column);

void csv_table_free(csv_table *s);

#endif
