/**
 * @file
 * IDs: `day15`, `day15/fwt`, `day15/fwt/04`, or the path of a step's file or folder.
 */
#ifndef DRIVER_STEP_ID_H
#define DRIVER_STEP_ID_H

#include "host/text.h"

/**
 * The plain form of an ID: `./day15_math/fwt/04_x.cu` gives `day15/fwt/04`. Empty if it is
 * none.
 */
const char *step_id_normalise(const char *text);

/** `day15`, for a plain ID such as `day15/fwt/04`, or for the name of that day's folder. */
const char *day_of(const char *id);

/** Whether a plain ID is that of challenges, such as `day16/challenges` or `day16/challenges/02`.
 */
bool names_challenges(const char *id);

/** Whether a plain ID names this step, its track or its day. */
bool step_id_selects(const char *id, const char *step_id);

#endif
