/**
 * @file
 * The observer that fills a device's ::recording.
 */
#ifndef SIM_REPLAY_RECORDER_H
#define SIM_REPLAY_RECORDER_H

#include "sim/machine/events.h"

/** Records each warp's source lines, its accesses and shuffles with their values, and reports. */
extern const observer replay_observer;

#endif
