/**
 * @file
 * A Markdown table, made from recorded results by a line such as
 *
 *     from=day17,counts step=day17/fwt size=24 rows=number across=size show=launches,copies
 *
 * `from` names CSV files, and `show` columns of columns.h. `rows` and `across` are what tells one
 * line, and one group of cells, from the next; either may be left out. Any other word keeps the
 * results that have one of those values, where the start of a step or a case is enough.
 */
#ifndef TOOLS_PAGES_PIVOT_H
#define TOOLS_PAGES_PIVOT_H

#include <stdio.h>

/** The files are in `folder`. Ends the program if the line is wrong, or selects nothing. */
void pivot_write(FILE *to, const char *line, const char *folder);

#endif
