/**
 * @file
 * Says what is wrong with a linear step: a stage is missing, outputs are misplaced, a tile is lost.
 *
 * Each rule is a guess at a kind of mistake, which is held against all of the step's responses.
 * The first rule that fits is told. If none fits, the simplest input that goes wrong is.
 */
#ifndef VERIFY_DIAGNOSIS_H
#define VERIFY_DIAGNOSIS_H

#include "verify/track.h"

/** Sentences on a step whose output is wrong at that shape. Empty if it only rounds too much. */
const char *diagnose(const step *s, shape at);

#endif
