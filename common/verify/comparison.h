/**
 * @file
 * Holds an output against the track's float64 reference.
 *
 * Where the whole reference would be slow, a random sample of rows is compared in full, and every
 * other row through a checksum with random weights. A row whose checksum is off is compared too.
 *
 * The error is |output - reference| / |reference|, in the L2 norm. A few outputs may all be near
 * zero by chance, and then no algorithm is accurate relative to them, so |reference| is taken to
 * be at least that of the problem's `typical_output`.
 */
#ifndef VERIFY_COMPARISON_H
#define VERIFY_COMPARISON_H

#include "verify/track.h"

/** `o` is on the host. */
differences compare_with_reference(const track *t, const problem *p, const operands *o,
                                   uint64_t seed);

/** For a track with `judge_row`: the verdict on the first wrong row, or else the largest error. */
verdict judge_rows(const track *t, const problem *p, const operands *o);

/** NaN if any output is. */
double relative_error(const differences *found, const problem *p);

#endif
