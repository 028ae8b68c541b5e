/**
 * @file
 * What a sample's accesses ask of the caches: which lines they touch, and how soon again.
 */
#ifndef SIM_ESTIMATE_TRAFFIC_H
#define SIM_ESTIMATE_TRAFFIC_H

#include "sim/estimate/traffic_sums.h"
#include "sim/machine/events.h"

extern const observer traffic_observer;

const traffic *traffic_of(const launch *l);

#endif
