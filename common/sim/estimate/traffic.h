/**
 * @file
 * What a sample's accesses ask of the caches: which lines they touch, and who has touched them
 * last.
 */
#ifndef SIM_ESTIMATE_TRAFFIC_H
#define SIM_ESTIMATE_TRAFFIC_H

#include "sim/estimate/traffic_sums.h"
#include "sim/machine/events.h"

extern const observer traffic_observer;

/** Before the launch: how many clusters a card runs at once. */
void traffic_begin(const launch *l, double running_clusters);

/** Valid until traffic_end(). */
const traffic *traffic_seen(void);

void traffic_end(void);

#endif
