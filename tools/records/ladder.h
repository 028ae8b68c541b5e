/**
 * @file
 * The ladder: every FWT step of the course in one table, a column for each N.
 */
#ifndef TOOLS_RECORDS_LADDER_H
#define TOOLS_RECORDS_LADDER_H

#include "driver/result.h"

#include <stdio.h>

void ladder_print(FILE *to, const result_list *results);

/** The estimates for a call, each beside the time that the record has for it. */
void ladder_print_estimates(FILE *to, const result_list *results);

#endif
