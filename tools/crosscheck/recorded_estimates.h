/**
 * @file
 * Has the simulator estimate, afresh, the launches whose times are in the record.
 */
#ifndef TOOLS_CROSSCHECK_RECORDED_ESTIMATES_H
#define TOOLS_CROSSCHECK_RECORDED_ESTIMATES_H

#include "host/csv_table.h"

/** The rows of recorded_times() for both cards, with the columns `estimate_us` and `bound` added.
 */
csv_table estimate_recorded_times(void);

#endif
