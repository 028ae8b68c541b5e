/**
 * @file
 * CSV as RFC 4180 has it.
 */
#ifndef HOST_CSV_H
#define HOST_CSV_H

#include <stdio.h>

/** Writes a comma and a field that a spreadsheet will take as text. */
void csv_put_text(FILE *csv, const char *text);

/**
 * Splits one line in place. Returns the number of fields, of which the first `room` are stored.
 * A field cannot span lines.
 */
size_t csv_split(char *line, const char **fields, size_t room);

#endif
