/**
 * @file
 * Running a day's program from another program, and getting its rows back.
 */
#ifndef DRIVER_DAY_PROCESS_H
#define DRIVER_DAY_PROCESS_H

#include "driver/options.h"
#include "driver/result.h"

/**
 * Appends its rows. A step's failure is in its row; on any other trouble, this program
 * ends too.
 */
void day_process_run(const char *program, const options *o, result_list *results);

/** The other end: `path` is the day's `--results`. */
void day_process_hand_over(const result_list *results, const char *path);

/** With `--html`, opens the file in which the steps' processes gather their sections. Else NULL. */
FILE *page_begin(options *o);

/** Writes the page, if there is one. */
void page_end(const options *o, FILE *sections);

#endif
