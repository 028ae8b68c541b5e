/**
 * @file
 * A track's results, for the terminal.
 */
#ifndef DRIVER_TABLE_H
#define DRIVER_TABLE_H

#include "driver/result.h"

/** Starts the table that `first` belongs to. */
void table_print_heading(const result *first);

/** `above` is the step's row before this one, or NULL. A failure that both have is told once. */
void table_print_row(const result *r, const result *above);

#endif
