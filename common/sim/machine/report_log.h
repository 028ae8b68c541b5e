/**
 * @file
 * The reports that have been made, each with the lines that it names, for a page to show them
 * there.
 *
 * Nothing is kept unless ::sim_settings asks for it.
 */
#ifndef SIM_MACHINE_REPORT_LOG_H
#define SIM_MACHINE_REPORT_LOG_H

#include "host/text.h"
#include "sim/ptx/program.h"

enum { MAX_NAMED_LINES = 8 };

typedef struct {
    const char *kind; /**< "error" or "note". */
    message text;
    location lines[MAX_NAMED_LINES]; /**< The first is the one that its text starts with, if any. */
    size_t line_count;
} logged_report;

typedef struct {
    logged_report *reports;
    size_t count;
} report_list;

/** A line has been put into `words`, which may be for a report that is about to be made. */
void report_log_mention(location where, const char *words);

void report_log_add(const char *kind, const message *text);

const report_list *report_log(void);

void report_log_clear(void);

#endif
