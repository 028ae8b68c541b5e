/**
 * @file
 * The report on a race, with advice on its cure. The advice depends on what the two accesses do, on
 * how far apart their threads are, and on which part of the synchronisation is missing.
 */
#ifndef SIM_OBSERVERS_RACES_CLASH_H
#define SIM_OBSERVERS_RACES_CLASH_H

#include "sim/observers/races/ordering.h"

/** Reports that the lane's access to `e` is not in order with the `earlier` one. */
void report_clash(const warp_access *a, const extent *e, unsigned lane,
                  const access_record *earlier, bool was_write, order found);

#endif
