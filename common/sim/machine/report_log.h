/**
 * @file
 * What a device remembers of its reports: enough to say each only once, and to show them on a page.
 */
#ifndef SIM_MACHINE_REPORT_LOG_H
#define SIM_MACHINE_REPORT_LOG_H

#include "sim/ptx/program.h"
#include "sim/public/options.h"

enum { MAX_NAMED_LINES = 8 };

typedef struct {
    const char *kind; /**< "error" or "note". */
    const char *text;
    location lines[MAX_NAMED_LINES]; /**< The first is the one that its text starts with, if any. */
    size_t line_count;
} logged_report;

typedef struct {
    const char *pattern;
    location where;
} given_note;

typedef struct {
    const char *last_error; /**< NULL if there has been none. */
    sim_tally tally;
    location (*hazard_pairs)[2];
    given_note *notes;
    size_t hazard_pair_count, note_count;

    // Only with the setting `logs_reports`:
    logged_report *reports;
    size_t report_count;
    location mentions[MAX_NAMED_LINES]; /**< A ring of the last lines that were put into words. */
    size_t mention_count;
} report_log;

/** "reduce.cu:12". */
const char *location_text(location where);

/** Adds a report to `reports`, with those of the `mentions` that its text has. */
void report_log_add(report_log *log, const char *kind, const char *text);

void report_log_free(report_log *log);

#endif
