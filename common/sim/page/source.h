/**
 * @file
 * The source files of a profile, with each line's counters as heat, its reports and its accesses.
 */
#ifndef SIM_PAGE_SOURCE_H
#define SIM_PAGE_SOURCE_H

#include "sim/machine/report_log.h"
#include "sim/public/profile.h"

/** Each file that has a counted or a reported line. `section` keeps the anchors of a page apart. */
void source_put_all(FILE *html, const sim_profile *p, const report_log *log, long section);

/** A link to a line of a file that source_put_all() shows. */
void source_put_link(FILE *html, sim_location where, long section);

void source_put_report(FILE *html, const logged_report *r);

/** A link to the source line at which the report is shown. The report must name a line. */
void source_put_pointer(FILE *html, const logged_report *r, long section);

#endif
