/**
 * @file
 * A recording as JSON, which `viewer/recording.js` reads.
 */
#ifndef SIM_REPLAY_EXPORT_H
#define SIM_REPLAY_EXPORT_H

#include "sim/replay/recording.h"

/** Writes one value, which includes the text of each source file that the recording names. */
void recording_export(FILE *json, const recording *r);

#endif
