/**
 * @file
 * A profile as a section of a page: the reports, the estimates as bars, and then the source.
 */
#ifndef SIM_PAGE_SECTION_H
#define SIM_PAGE_SECTION_H

#include "sim/machine/report_log.h"

/**
 * Writes the section, and takes the logged reports out of `log`. `failure` is NULL, or says what is
 * wrong with the result.
 */
void section_put(FILE *html, const sim_profile *p, report_log *log, const char *heading,
                 const char *failure);

#endif
