/**
 * @file
 * How the columns of a result are headed and written in a table, and those that follow from others.
 *
 * One table lists each column that a page may show, with its heading and its format. A column that
 * follows from others has a function there, which works it out from the row.
 */
#ifndef TOOLS_RECORDS_COLUMNS_H
#define TOOLS_RECORDS_COLUMNS_H

#include "host/csv_table.h"

/** Ends the program if there is no such column. */
const char *column_heading(const char *name);

/** Empty if the row has no value for it. */
const char *column_text(const csv_table *s, size_t row, const char *name);

/** Whether two rows have the same text in a column. */
bool cells_agree(const csv_table *a, size_t row_a, const csv_table *b, size_t row_b,
                 const char *name);

#endif
