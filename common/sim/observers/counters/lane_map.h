/**
 * @file
 * Where each lane of a request lands, in the small numbers that a drawing shows.
 */
#ifndef SIM_OBSERVERS_COUNTERS_LANE_MAP_H
#define SIM_OBSERVERS_COUNTERS_LANE_MAP_H

#include "sim/public/profile.h"

unsigned bank_of(const sim_request *r, unsigned lane);

/** The rank from 0 of the lane's word within its bank, its sector or its line, in the request. */
unsigned word_in_bank(const sim_request *r, unsigned lane);
unsigned sector_of(const sim_request *r, unsigned lane);
unsigned line_of(const sim_request *r, unsigned lane);

#endif
